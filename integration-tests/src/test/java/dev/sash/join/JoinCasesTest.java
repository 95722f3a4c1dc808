package dev.sash.join;

import dev.sash.testing.CaseFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class JoinCasesTest {
  @TestFactory
  Stream<DynamicTest> joins() {
    return CaseFile.tests("joins.sql");
  }

  @TestFactory
  Stream<DynamicTest> edges() {
    return CaseFile.tests("join-edges.sql");
  }
}
