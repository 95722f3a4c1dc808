package dev.sash.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.testing.StoredCheckpoints;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.IOUtils;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every release must resume the checkpoints in {@code resources/checkpoints}, one for each format.
 * Never write one again: for a new format, zip what {@link #main} writes on the oldest Spark.
 */
class StoredCheckpointTest {
  private static final String MANIFEST = "sash/window-functions.json";
  private static final int ROWS_PER_BATCH = 600;
  private static final int STORED_BATCHES = 2;
  private static final int DELAY_MINUTES = 30;

  /** Key 3 has few enough rows to hold them with its windows. The others' go to pages. */
  private static final String[] COLUMNS = {
    "IF(value % 50 = 0, 3, value % 3) k",
    "timestamp_seconds(60 * (1 + value)) ts",
    "IF(value < 60, 'start', 'show') event_name",
    "value % 11 n"
  };

  private static final String QUERY =
      """
      SELECT k, ad_current_time, ad_window_start_time, ad_sum_value,
        avg(n), count(DISTINCT n), median(n), first(event_name)
      FROM events GROUP BY k, ad('start', n, '7 hours')""";

  private final SparkSession spark = EventStream.session();

  public static void main(String[] arguments) throws Exception {
    StoredCheckpointTest writer = new StoredCheckpointTest();
    for (int batch = 0; batch < STORED_BATCHES; batch++) {
      writer.runOneBatch(Path.of(arguments[0]));
    }
    writer.spark.stop();
  }

  @Test
  void resumesTheFirstManifestAndReplacesIt(@TempDir Path checkpoint) throws Exception {
    StoredCheckpoints.unzip("window-function-1.zip", checkpoint);

    assertResumes(checkpoint);

    assertThat(checkpoint.resolve(MANIFEST)).content().contains("\"format\" : 4");
    StoredCheckpoints.putManifest("window-functions-3.json", checkpoint);
    assertThat(runOneBatch(checkpoint)).isNotEmpty();
    spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
    assertThatThrownBy(() -> runOneBatch(checkpoint)).hasMessageContaining("time zone Asia/Tokyo");
  }

  /** The state is the same under both manifests. */
  @Test
  void resumesTheSecondManifestThoughItsRenameWasCutShort(@TempDir Path checkpoint)
      throws Exception {
    StoredCheckpoints.unzip("window-function-1.zip", checkpoint);
    Files.delete(checkpoint.resolve(MANIFEST));
    Files.writeString(checkpoint.resolve(MANIFEST + ".next"), secondManifest());

    assertResumes(checkpoint);
  }

  private static String secondManifest() throws IOException {
    return IOUtils.resourceToString(
        "checkpoints/window-functions-2.json",
        StandardCharsets.UTF_8,
        StoredCheckpointTest.class.getClassLoader());
  }

  private void assertResumes(Path checkpoint) throws Exception {
    List<String> streamed = runOneBatch(checkpoint);

    // A micro-batch acts on the watermark of the one before it, and holds the row at it.
    int from = (STORED_BATCHES - 1) * ROWS_PER_BATCH - DELAY_MINUTES;
    spark
        .range(4 * ROWS_PER_BATCH)
        .toDF("value")
        .selectExpr(COLUMNS)
        .createOrReplaceTempView("events");
    Dataset<Row> expected =
        spark
            .sql(QUERY)
            .where(
                "unix_seconds(ad_current_time) / 60 BETWEEN %d AND %d"
                    .formatted(from + 1, from + ROWS_PER_BATCH - 1));
    assertThat(streamed)
        .hasSizeGreaterThanOrEqualTo(ROWS_PER_BATCH - 1)
        .containsExactlyInAnyOrderElementsOf(Fixtures.lines(expected));
  }

  @Test
  void refusesALaterFormatAndADamagedManifest(@TempDir Path checkpoint) throws Exception {
    StoredCheckpoints.unzip("window-function-1.zip", checkpoint);
    for (String manifest : List.of("{\"format\": 5}", "{\"format\": 1}", "{\"form", "")) {
      Files.writeString(checkpoint.resolve(MANIFEST), manifest);
      assertThatThrownBy(() -> runOneBatch(checkpoint))
          .hasMessageContaining("cannot read its sash/window-functions.json");
    }
    assertThat(checkpoint.resolve("offsets/" + STORED_BATCHES)).doesNotExist();
  }

  @SuppressWarnings("deprecation") // No other trigger stops this endless source after one batch.
  private List<String> runOneBatch(Path checkpoint)
      throws TimeoutException, StreamingQueryException {
    spark
        .readStream()
        .format("rate-micro-batch")
        .option("rowsPerBatch", ROWS_PER_BATCH)
        .load()
        .selectExpr(COLUMNS)
        .withWatermark("ts", DELAY_MINUTES + " minutes")
        .createOrReplaceTempView("events");
    List<String> output = new ArrayList<>();
    VoidFunction2<Dataset<Row>, Long> collect = (rows, id) -> output.addAll(Fixtures.lines(rows));
    spark
        .sql(QUERY)
        .writeStream()
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.Once())
        .foreachBatch(collect)
        .start()
        .awaitTermination();
    return output;
  }
}
