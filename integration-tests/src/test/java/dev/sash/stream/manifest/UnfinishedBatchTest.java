package dev.sash.stream.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.catalyst.shim.LoadedStores;
import dev.sash.custom.EventStream;
import dev.sash.custom.EventStream.Event;
import dev.sash.over.stream.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A kill between the sink's commit and Spark's leaves a micro-batch that never runs again. */
class UnfinishedBatchTest {
  private static final String ONE = select("sum(n) OVER hour total");
  private static final String TWO = select("max(n) OVER hour largest, sum(n) OVER hour total");

  @TempDir Path folder;
  private EventStream stream;

  @BeforeEach
  void open() throws Exception {
    stream = new EventStream(folder, "0 seconds");
    stream.spark.conf().set("spark.sql.streaming.noDataMicroBatches.enabled", false);
  }

  @AfterEach
  void close() throws Exception {
    stream.close();
  }

  @Tag("slow")
  @Test
  void onlyTheQueryThatWroteItToTheSinkGoesOn() throws Exception {
    stream.spark.conf().set("spark.sql.streaming.stateStore.encodingFormat", "avro");
    run(ONE, 1, 10);
    loseCommit(0);
    assertRefused(TWO, 0);
    run(ONE, 10, 20);

    // The micro-batch that moves the state.
    run(TWO, 20, 30);
    loseCommit(2);
    assertRefused(ONE, 2);
    run(TWO, 30, 40);
    run(TWO, 40, 41);

    assertThat(stream.spark.read().parquet(output()).select("n", "total").collectAsList())
        .containsExactlyInAnyOrderElementsOf(
            Replay.onTable(stream, "SELECT * FROM (" + ONE + ") WHERE n < 39"));
  }

  @Test
  void itsSnapshotCannotReplaceThatOfAChangedQuery() throws Exception {
    String snapshots = "spark.sql.streaming.stateStore.minDeltasForSnapshot";
    stream.spark.conf().set(snapshots, 1);
    // Spark's default writes over a file.
    stream.spark.conf().unset("spark.sql.streaming.checkpointFileManagerClass");
    stream.start(ONE);
    stream.process(Event.at(1, 1, "", 1), Event.at(2, 1, "", 2));
    stream.killDuring(Event.at(3, 1, "", 4));
    stream.spark.conf().unset(snapshots);
    stream.start(TWO);
    stream.query().processAllAvailable();
    stream.close();

    // As Spark does once a minute.
    LoadedStores.uploadSnapshots(stream.spark, checkpoint());
    stream.start(TWO);
    assertThat(stream.process(Event.at(4, 1, "", 8))).containsExactly("2|2|3");
  }

  @Test
  void aRefusalByOneManifestLeavesTheOthers() throws Exception {
    String sql =
        "SELECT k, count(*) FROM events GROUP BY k, window(ts, '1 minute', max_gap => '1 hour')";
    stream.start(sql);
    stream.process(Event.at(1, 1, "", 1));
    Path fills = stream.checkpoint.resolve("sash/gap-fills.json");
    String before = Files.readString(fills);
    Files.writeString(stream.checkpoint.resolve("sash/patterns.json"), "{\"format\": 99}");

    assertThatThrownBy(() -> stream.start(sql.replace("1 hour", "5 minutes")))
        .hasMessageContaining("a later release wrote it");
    assertThat(fills).hasContent(before);
  }

  @Test
  void onlyItsOwnStateIsDiscarded() throws IOException {
    List<String> kept =
        List.of(
            "commits/0", "offsets/1", "state/0/0/1.zip", "state/0/0/12.zip", "state/0/0/2_id.zip");
    List<String> own =
        List.of(
            "state/0/0/2.zip",
            "state/0/1/2.changelog.crc",
            "state/1/0/left-keyToNumValues/2.changelog");
    for (String file : Stream.concat(kept.stream(), own.stream()).toList()) {
      Files.createDirectories(stream.checkpoint.resolve(file).getParent());
      Files.createFile(stream.checkpoint.resolve(file));
    }

    UnfinishedBatch.in(CheckpointLogs.of(stream.spark, checkpoint()))
        .orElseThrow()
        .discardState(stream.spark);

    assertThat(kept).allMatch(file -> Files.exists(stream.checkpoint.resolve(file)));
    assertThat(own).noneMatch(file -> Files.exists(stream.checkpoint.resolve(file)));
  }

  private static String select(String calls) {
    return "SELECT n, %s FROM events WINDOW hour AS (PARTITION BY k ORDER BY ts RANGE INTERVAL 1 HOUR PRECEDING)"
        .formatted(calls);
  }

  private void assertRefused(String sql, int batch) {
    assertThatThrownBy(() -> write(sql))
        .hasMessageContaining("within micro-batch %d, which the sink may have", batch);
  }

  private void run(String sql, int from, int to) throws Exception {
    stream.add(IntStream.range(from, to).mapToObj(n -> Event.at(n, n % 2, "", n)).toList());
    write(sql);
  }

  private void write(String sql) throws Exception {
    stream
        .spark
        .sql(sql)
        .writeStream()
        .option("checkpointLocation", stream.checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .start(output())
        .awaitTermination();
  }

  private org.apache.hadoop.fs.Path checkpoint() {
    return new org.apache.hadoop.fs.Path("file:" + stream.checkpoint);
  }

  private String output() {
    return folder.resolve("output").toString();
  }

  private void loseCommit(int batch) throws IOException {
    Files.delete(stream.checkpoint.resolve("commits/" + batch));
    Files.deleteIfExists(stream.checkpoint.resolve("commits/." + batch + ".crc"));
  }
}
