package dev.sash.time;

import dev.sash.testing.SparkSuite;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameTimeWindowingSuite;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

@Tag("own-jvm")
@Tag("slow")
class SparkTimeWindowSuiteTest {
  @TestFactory
  Stream<DynamicTest> dataFrameTimeWindowingSuite() {
    return SparkSuite.run(
        new DataFrameTimeWindowingSuite(),
        Pattern.compile("^Sash|sash_"),
        Pattern.compile("precisetimestampconversion.* % "),
        Map.of(
            "sliding window projection",
            new SparkSuite.Exclusion(
                "It looks for Spark's Expand in the plan. BatchDifferentialTest compares the rows.",
                "expand")));
  }
}
