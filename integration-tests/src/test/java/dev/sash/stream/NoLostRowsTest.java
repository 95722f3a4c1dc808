package dev.sash.stream;

import static dev.sash.custom.EventStream.Event.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.custom.EventStream;
import dev.sash.over.stream.Replay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.function.FlatMapGroupsWithStateFunction;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.OutputMode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream gives each row that is on time, with its whole frame, or does not start. */
@Tag("slow")
class NoLostRowsTest {
  private static final String ALLOW_MULTIPLE = "spark.sql.streaming.statefulOperator.allowMultiple";
  private static final String SUMS =
      "SELECT k, ts, n, sum(n) OVER (PARTITION BY k ORDER BY ts) total FROM events";
  private static final String FILL =
      """
      SELECT unix_seconds(window.end) DIV 60, sum(n) FROM events
      GROUP BY k, window(ts, '10 minutes', fill => true, max_gap => '10 minutes')""";
  private static final String PAIRS = "SELECT sum(n) FROM events GROUP BY k, counted(2)";

  @TempDir Path folder;

  private EventStream stream;

  @BeforeEach
  void open() throws Exception {
    stream = new EventStream(folder, "0 seconds");
  }

  @AfterEach
  void close() throws Exception {
    stream.close();
  }

  @Test
  void aRowAtTheWatermarkIsOnTimeAndWaitsForItToPass() throws Exception {
    stream.start(
        "SELECT n, total, max(total) OVER (ORDER BY ts RANGE CURRENT ROW) FROM (%s)"
            .formatted(SUMS.replace("ts)", "ts RANGE INTERVAL 1 MINUTE PRECEDING)")));

    assertThat(stream.process(at(0, 1, "", 1), at(1, 1, "", 2))).containsExactly("1|1|1");
    assertThat(stream.process(at(1, 1, "", 4), at(0, 1, "", 100))).isEmpty();
    assertThat(stream.process(at(2, 2, "", 0))).containsExactly("2|7|7", "4|7|7");
  }

  @Test
  void aTimeWindowGetsTheRowsAtTheWatermark() throws Exception {
    stream.start("SELECT sum(total) FROM (%s) GROUP BY window(ts, '10 minutes')".formatted(SUMS));

    stream.process(at(1, 1, "", 1));
    stream.process(at(1, 1, "", 2));

    assertThat(stream.process(at(10, 1, "", 4))).containsExactly("6");
  }

  @Test
  void aWindowFunctionGetsTheRowsAtTheWatermark() throws Exception {
    stream.start("SELECT sum(n) FROM events GROUP BY k, ad('start', n, INTERVAL '1' HOUR)");

    assertThat(stream.process(at(1, 1, "start", 1))).isEmpty();
    assertThat(stream.process(at(1, 1, "view", 2))).isEmpty();
    assertThat(stream.process(at(2, 2, "show", 0))).containsExactly("1", "3");
  }

  /** Each of these drops a row that lies at the watermark, or has closed its session by then. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(total) FROM (%s) GROUP BY k, session_window(ts, '4 minutes')",
        "SELECT sum(total) FROM (SELECT window(ts, '1 hour') w, * FROM (%s)) GROUP BY w.start, ts"
      })
  void anyOtherOperatorOfSparksGetsTheRowsAtTheWatermark(String sql) throws Exception {
    stream.start(sql.formatted(SUMS));

    assertThat(stream.process(at(1, 1, "", 1))).isEmpty();
    assertThat(stream.process(at(1, 1, "", 2))).isEmpty();
    assertThat(stream.process(at(10, 1, "", 4))).containsExactly("6");
  }

  @Test
  void theLastWatermarkOfAnEarlierReleaseStaysClosed() throws Exception {
    stream.start(SUMS);
    stream.process(at(1, 1, "", 1));
    Path manifest = stream.checkpoint.resolve("sash/over-windows.json");
    Files.deleteIfExists(manifest.resolveSibling(".over-windows.json.crc"));
    Files.writeString(
        manifest, Files.readString(manifest).replace("\"format\" : 3", "\"format\" : 1"));
    stream.start(SUMS);
    assertThat(manifest).content().contains("\"format\" : 3", "\"closedTime\" : 60000000");

    stream.start(SUMS);
    stream.process(at(1, 1, "", 100), at(2, 1, "", 2));
    stream.process(at(2, 1, "", 4), at(3, 1, "", 0));

    assertThat(stream.output()).extracting(row -> row.getLong(3)).containsExactly(1L, 7L, 7L);
  }

  @Test
  void theIdleKeyTimeoutShortensNoFrameThatATimeBounds() throws Exception {
    stream.spark.conf().set(Replay.IDLE_KEY_TIMEOUT, "1 hour");
    stream.start(
        """
        SELECT n, lead(n) OVER w, interpolate(nullif(n, 2), max_gap => '1 day') OVER w,
          sum(n) OVER (PARTITION BY k ORDER BY ts RANGE INTERVAL 30 DAYS PRECEDING)
        FROM events WINDOW w AS (PARTITION BY k ORDER BY ts)""");

    assertThat(stream.process(at(1, 1, "", 1), at(31, 1, "", 2), at(121, 1, "", 5)))
        .containsExactly("1|2|1.0|1");
    assertThat(stream.process(at(600, 1, "", 8), at(700, 2, "", 0)))
        .containsExactly("2|5|2.0|3", "5|null|5.0|8", "8|null|8.0|16");
  }

  @ParameterizedTest
  @ValueSource(strings = {SUMS, FILL, PAIRS})
  void refusesATableThatOnlyBearsTheMarkOfAWatermark(String sql) {
    stream
        .spark
        .readStream()
        .schema(stream.spark.table("events").schema())
        .parquet(folder.resolve("input").toString())
        .createOrReplaceTempView("events");

    assertRefused(sql, "Call withWatermark on that column");
  }

  @Test
  void refusesAKeyThatHasItsMarkFromAnEarlierDataset() {
    Dataset<Row> events = stream.spark.table("events");
    Column time = events.col("ts");
    Dataset<Row> fired = events.groupBy(time, functions.expr("marked('go', '30 minutes')")).count();

    for (Column key :
        List.of(
            time,
            functions.window(time, "10 minutes"),
            functions.window(time, "10 minutes", "5 minutes"))) {
      fired.groupBy(key).count().createOrReplaceTempView("counts");
      assertRefused("SELECT * FROM counts", "cannot trust the watermark of ts");
    }
  }

  @Test
  void refusesToFollowAStateWithATimeout() {
    Dataset<Row> events = stream.spark.table("events");

    withState(events, GroupStateTimeout.EventTimeTimeout())
        .withWatermark("ts", "1 minute")
        .createOrReplaceTempView("events");
    assertRefused(SUMS, "OVER cannot follow flatMapGroupsWithState");

    withState(events, GroupStateTimeout.NoTimeout())
        .withMetadata("ts", events.schema().apply("ts").metadata())
        .createOrReplaceTempView("events");
    assertRefused(SUMS, "Call withWatermark on that column");
  }

  @Test
  void fillsWithOneWatermarkForAllOperators() throws Exception {
    stream.spark.conf().set(ALLOW_MULTIPLE, false);
    assertRefused(
        "SELECT sum(total) FROM (%s) GROUP BY window(ts, '10 minutes')".formatted(SUMS),
        ALLOW_MULTIPLE + " is false");

    stream.start(FILL);

    assertThat(stream.process(at(1, 1, "", 1), at(21, 1, "", 2)))
        .containsExactly("10|1", "20|null");
    assertThat(stream.process(at(40, 2, "", 0))).containsExactly("30|2", "40|null");
  }

  private static Dataset<Row> withState(Dataset<Row> events, GroupStateTimeout timeout) {
    FlatMapGroupsWithStateFunction<Integer, Row, Integer, Row> nothing =
        (key, rows, state) -> Collections.emptyIterator();
    return events
        .groupBy(functions.col("k"))
        .as(Encoders.INT(), Encoders.row(events.schema()))
        .flatMapGroupsWithState(
            nothing, OutputMode.Append(), Encoders.INT(), Encoders.row(events.schema()), timeout);
  }

  private void assertRefused(String sql, String words) {
    assertThatThrownBy(() -> stream.start(sql))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(words);
  }
}
