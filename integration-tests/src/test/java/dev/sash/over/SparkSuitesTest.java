package dev.sash.over;

import dev.sash.testing.SparkSuite;
import dev.sash.testing.SparkSuite.Exclusion;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Spark's own tests of window frames, with every flag on. */
@Tag("own-jvm")
class SparkSuitesTest {
  private static final Pattern SASHS = Pattern.compile("^Sash");
  private static final Pattern SPARKS = Pattern.compile("^Window(GroupLimit)? ");
  private static final Exclusion COUNTS_ACROSS_PARTITIONS =
      new Exclusion(
          "Spark's buffer counts rows toward its spill threshold in each partition, Sash's in a batch.",
          "to not spill");

  @TestFactory
  Stream<DynamicTest> frames() {
    return SparkSuite.run(
        new org.apache.spark.sql.DataFrameWindowFramesSuite(), SASHS, SPARKS, Map.of());
  }

  @TestFactory
  Stream<DynamicTest> functions() {
    return SparkSuite.run(
        new org.apache.spark.sql.DataFrameWindowFunctionsSuite(),
        SASHS,
        SPARKS,
        Map.of(
            "Window spill with less than the inMemoryThreshold",
            COUNTS_ACROSS_PARTITIONS,
            "Window spill with more than the inMemoryThreshold but less than the spillThreshold",
            COUNTS_ACROSS_PARTITIONS,
            "SPARK-21258: complex object in combination with spilling",
            new Exclusion(
                "It expects Spark's buffer to hold the whole partition and spill. Sash streams it.",
                "to spill"),
            "SPARK-49386: Window spill with more than the inMemoryThreshold and spillSizeThreshold",
            new Exclusion(
                "It sets a size limit of Spark's buffer, which Sash does not use.", "to spill")));
  }

  @TestFactory
  Stream<DynamicTest> sql() {
    return SparkSuite.run(
        new org.apache.spark.sql.execution.SQLWindowFunctionSuite(),
        SASHS,
        SPARKS,
        Map.of(
            "window function: distinct should not be silently ignored",
            new Exclusion(
                "It expects the refusal that Sash lifts. DistinctAndMedianTest shows that it is not ignored.",
                "no exception was thrown")));
  }
}
