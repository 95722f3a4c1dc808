package dev.sash.pattern;

import dev.sash.testing.CaseFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class PatternCasesTest {
  @TestFactory
  Stream<DynamicTest> clauses() {
    return CaseFile.tests("patterns.sql");
  }

  @TestFactory
  Stream<DynamicTest> surroundingsAndMistakes() {
    return CaseFile.tests("pattern-queries.sql");
  }
}
