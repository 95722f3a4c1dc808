package dev.sash;

import dev.sash.testing.CaseFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Queries that release c498a6e got wrong. */
class CorrectionsTest {
  @TestFactory
  Stream<DynamicTest> giveTheRightAnswers() {
    return CaseFile.tests("corrections.sql");
  }
}
