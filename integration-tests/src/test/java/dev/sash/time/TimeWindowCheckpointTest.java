package dev.sash.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.testing.Failures;
import dev.sash.testing.Sessions;
import dev.sash.testing.StoredCheckpoints;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A stream never mixes two sets of boundaries. {@code time-windows-0.zip} is what {@link #main}
 * wrote with release c498a6e on Spark 4.0, which kept no manifest. Never write it again.
 */
class TimeWindowCheckpointTest {
  private static final int ROWS_PER_BATCH = 50;
  private static final String TIME = "timestamp_seconds(1675000000 + value * 100000) ts";
  private static final Map<String, String> STORED =
      Map.of(
          "days", "window(ts, '3 days', '1 day', timezone => 'Europe/Berlin')",
          "months", "window(ts, '1 month', '1 month', '-3 days')",
          "hours", "window(ts, '900 hours', timezone => 'Asia/Colombo')");

  private final SparkSession spark =
      Sessions.with(Sessions.flagsOff(), Map.of("spark.sql.shuffle.partitions", "1"));

  @TempDir Path folder;

  public static void main(String[] arguments) throws Exception {
    TimeWindowCheckpointTest writer = new TimeWindowCheckpointTest();
    for (String name : STORED.keySet()) {
      writer.runOneBatch(Path.of(arguments[0], name), STORED.get(name));
    }
    writer.spark.stop();
  }

  @Test
  void resumesTheFirstReleaseAndEachManifest() throws Exception {
    StoredCheckpoints.unzip("time-windows-0.zip", folder);
    Path checkpoint = folder.resolve("days");
    assertResumes(checkpoint, STORED.get("days"), 2);

    String respelled = "WINDOW(ts, INTERVAL 3 DAYS, '1 DAY', TimeZone => 'europe/berlin')";
    StoredCheckpoints.putManifest("time-windows-1.json", checkpoint);
    assertResumes(checkpoint, respelled, 3);
    StoredCheckpoints.putManifest("time-windows-2.json", checkpoint);
    assertResumes(checkpoint, respelled, 4);
  }

  /** The second release listed such a call as it did Spark's own. */
  @Test
  void datesKeepTheirStoredBoundariesOrAreRefusedWithTheCure() throws Exception {
    String dates = "window(date(ts), INTERVAL 1 DAY)";
    String cast = "window(timestamp(date(ts)), INTERVAL 1 DAY)";
    for (String zone : List.of("UTC", "Europe/London")) {
      Path checkpoint = folder.resolve(zone);
      spark.conf().set("spark.sql.session.timeZone", zone);
      runOneBatch(checkpoint, cast);
      StoredCheckpoints.putManifest("time-windows-1-epoch.json", checkpoint);
      if (!zone.equals("UTC")) {
        assertRefused(checkpoint, dates, "cast its date to TIMESTAMP");
      }
      assertResumes(checkpoint, zone.equals("UTC") ? dates : cast, 2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "months | '1 month' | origin => '1999-12-29T00:00'",
        "hours | '900 hours', timezone => 'Asia/Colombo' | origin => '2000-01-03T00:00'",
      })
  void correctedBoundariesAreRefusedUntilAnOriginKeepsTheOld(
      String name, String others, String cure) throws Exception {
    StoredCheckpoints.unzip("time-windows-0.zip", folder);
    Path checkpoint = folder.resolve(name);
    assertRefused(checkpoint, STORED.get(name), cure + " and no startTime");
    assertThat(checkpoint.resolve("sash")).doesNotExist();
    assertResumes(checkpoint, "window(ts, %s, %s)".formatted(others, cure), 2);
  }

  @Test
  void whateverMovesACalendarWindowIsRefusedByName() throws Exception {
    runOneBatch(folder, "window(ts, '1 month')");
    Map.of(
            "window(ts, '1 month', timezone => 'Asia/Tokyo')",
                "timezone Asia/Tokyo, but the checkpoint was written with UTC",
            "window(ts, '1 year')", "size 12 months",
            "window(ts, '1 month', '1 day')", "the origin",
            "window(ts, '1 month', '1 month', '6 hours')", "startTime 6 hours",
            "window(ts, '1 month', origin => '2020-01-15')", "origin 2020-01-15",
            "cumulate_window(ts, '1 month', '1 day')", "step 1 day",
            "window(ts, '30 days')", "was written with")
        .forEach((call, reason) -> assertRefused(folder, call, reason));
    spark.conf().set("spark.sql.session.timeZone", "Europe/Paris");
    assertRefused(folder, "window(ts, '1 month')", "timezone Europe/Paris");
    assertResumes(folder, "window(ts, '1 month', timezone => 'Etc/UTC')", 2);
  }

  @Test
  void sparksWindowsMayChangeAsOnSparkButNotGainAZone() throws Exception {
    runOneBatch(folder, "window(ts, '1 day')");
    assertRefused(folder, "window(ts, '1 day', timezone => 'Asia/Tokyo')", "timezone Asia/Tokyo");
    assertThat(runOneBatch(folder, "window(ts, '2 days')")).hasSizeGreaterThan(ROWS_PER_BATCH);
  }

  private void assertRefused(Path checkpoint, String call, String reason) {
    assertThatThrownBy(() -> runOneBatch(checkpoint, call))
        .hasMessageContainingAll("Cannot resume", reason)
        .satisfies(Failures::assertSparkThrowable);
  }

  private void assertResumes(Path checkpoint, String call, int batches) throws Exception {
    List<Row> table =
        counts(spark.range(batches * ROWS_PER_BATCH).toDF("value"), call).collectAsList();
    assertThat(runOneBatch(checkpoint, call)).containsExactlyInAnyOrderElementsOf(table);
  }

  private static Dataset<Row> counts(Dataset<Row> values, String call) {
    return values.selectExpr(TIME).groupBy(functions.expr(call)).count();
  }

  @SuppressWarnings("deprecation") // No other trigger stops this endless source after one batch.
  private List<Row> runOneBatch(Path checkpoint, String call)
      throws TimeoutException, StreamingQueryException {
    List<Row> output = new ArrayList<>();
    VoidFunction2<Dataset<Row>, Long> collect = (rows, id) -> output.addAll(rows.collectAsList());
    counts(
            spark
                .readStream()
                .format("rate-micro-batch")
                .option("rowsPerBatch", ROWS_PER_BATCH)
                .load(),
            call)
        .writeStream()
        .outputMode("complete")
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.Once())
        .foreachBatch(collect)
        .start()
        .awaitTermination();
    return output;
  }
}
