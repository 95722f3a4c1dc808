package dev.sash.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.plan.Fallbacks;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.streaming.runtime.MemoryStream;
import org.apache.spark.sql.execution.streaming.runtime.StreamingQueryWrapper;
import org.apache.spark.sql.streaming.StateOperatorProgress;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Option;

/** Streams with disorder and restarts: each batch's output and state must be Spark's. */
@Tag("slow")
class StreamingDifferentialTest {
  private static final String FLAG = "spark.sash.timeWindow.enabled";

  @TempDir Path folder;

  /** What one addition of rows led to. */
  private record Step(List<Row> output, List<Long> stateRows, long lateWindows, SparkPlan plan) {}

  /** Seconds that advance by 40 a batch, and lag by up to 90: far more than the watermark's 10. */
  private static List<List<Long>> randomBatches(int seed) {
    Random random = new Random(seed);
    return IntStream.range(0, 4)
        .mapToObj(
            batch ->
                random
                    .longs(30 + random.nextInt(60), batch * 40L, batch * 40L + 90)
                    .boxed()
                    .toList())
        .toList();
  }

  /** Restarts from the checkpoint whenever the flag changes. */
  private List<Step> run(
      String name, String mode, String sql, List<List<Long>> batches, IntPredicate flagInBatch)
      throws Exception {
    SparkSession spark = Sessions.flagsOff();
    spark.conf().set("spark.sql.streaming.checkpoint.fileChecksum.enabled", false);
    MemoryStream<Long> source = new MemoryStream<>(0, spark, Option.apply(2), Encoders.LONG());
    source
        .toDF()
        .selectExpr("timestamp_seconds(value) ts", "nullif(value % 3, 2) k", "hash(value) % 99 v")
        .withWatermark("ts", "10 seconds")
        .createOrReplaceTempView("events");
    List<Row> output = new CopyOnWriteArrayList<>();
    List<Step> steps = new ArrayList<>();
    for (int batch = 0; batch < batches.size(); ) {
      boolean flag = flagInBatch.test(batch);
      spark.conf().set(FLAG, flag);
      StreamingQuery query =
          spark
              .sql(sql)
              .writeStream()
              .outputMode(mode)
              .option("checkpointLocation", folder.resolve(name).toString())
              .foreachBatch(
                  (VoidFunction2<Dataset<Row>, Long>)
                      (rows, id) -> output.addAll(rows.collectAsList()))
              .start();
      try {
        for (; batch < batches.size() && flagInBatch.test(batch) == flag; batch++) {
          long lateBefore = lateWindows(query);
          source.addData(Scala.seq(batches.get(batch)));
          query.processAllAvailable();
          steps.add(
              new Step(
                  List.copyOf(output),
                  Stream.of(query.lastProgress().stateOperators())
                      .map(StateOperatorProgress::numRowsTotal)
                      .toList(),
                  lateWindows(query) - lateBefore,
                  ((StreamingQueryWrapper) query).streamingQuery().lastExecution().executedPlan()));
          output.clear();
        }
      } finally {
        query.stop();
      }
    }
    return steps;
  }

  private static long lateWindows(StreamingQuery query) {
    return Stream.of(query.recentProgress())
        .flatMap(progress -> Stream.of(progress.stateOperators()))
        .mapToLong(StateOperatorProgress::numRowsDroppedByWatermark)
        .sum();
  }

  /** Sash runs the first batch, hands its checkpoint to Spark for one, and takes it back. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "1 | append | SashCombineSlices | SELECT window, k, count(*), avg(v), max(v) FILTER (WHERE v < 50)"
            + " FROM events GROUP BY k, window(ts, '35 seconds', '10 seconds', '3 seconds')",
        "2 | update | SashCombineSlices | SELECT window, percentile(v, 0.5), sum(v), approx_count_distinct(v, 0.2)"
            + " FROM events GROUP BY window(ts, '30 seconds', '5 seconds')",
        "3 | complete | SashCombineSlices | SELECT window, double(k), min(string(v)) FROM events"
            + " GROUP BY window(ts, '1 minute', '20 seconds'), double(k) HAVING second(window.start) <> 20",
        "4 | update | sash_window | SELECT window, k, sum(v) FROM events GROUP BY window(ts, '20 seconds'), k",
        "5 | append | SashCombineSlices | SELECT window, sum(n) FROM (SELECT window w, count(*) n FROM events"
            + " GROUP BY window(ts, '20 seconds', '10 seconds'), k) GROUP BY window(w, '40 seconds', '20 seconds')",
      })
  void matchesSparkAndSharesItsCheckpoints(int seed, String mode, String evidence, String sql)
      throws Exception {
    List<List<Long>> batches = randomBatches(seed);
    IntPredicate flag = batch -> batch != 1;
    List<Step> sparks = run("spark", mode, sql, batches, batch -> false);
    List<Step> sashes = run("sash", mode, sql, batches, flag);

    for (int batch = 0; batch < batches.size(); batch++) {
      Step expected = sparks.get(batch);
      Step actual = sashes.get(batch);
      assertThat(expected.output).isNotEmpty();
      Results.assertSame("batch " + batch, actual.output, expected.output);
      assertThat(actual.stateRows).isEqualTo(expected.stateRows);
      assertThat(actual.lateWindows).isEqualTo(expected.lateWindows);
      assertThat(expected.plan.toString()).doesNotContain(evidence);
      assertThat(actual.plan.toString().contains(evidence)).isEqualTo(flag.test(batch));
    }
    assertThat(sparks.get(3).lateWindows > 0).isEqualTo(!mode.equals("complete"));
  }

  @Test
  void aLateRowCountsInTheCalendarWindowsThatAreStillOpen() throws Exception {
    long day = 86_400;
    List<Step> steps =
        run(
            "months",
            "append",
            "SELECT string(date(window.start)), count(*) FROM events"
                + " GROUP BY window(ts, '2 months', '1 month')",
            List.of(List.of(day, 35 * day), List.of(2 * day, 100 * day)),
            batch -> false);

    assertThat(steps.get(0).output).hasToString("[[1969-12-01,1]]");
    assertThat(steps.get(1).output.stream().map(Row::toString))
        .containsExactlyInAnyOrder("[1970-01-01,3]", "[1970-02-01,1]");
    assertThat(steps.get(1).lateWindows).isEqualTo(1);
    assertThat(steps.get(1).stateRows).containsExactly(2L);
    assertThat(steps.get(1).plan.toString()).contains("SashCombineSlices");
  }

  @Test
  void cumulativeWindowsCloseOneByOneAndAFallbackSaysWhy() throws Exception {
    List<Step> steps =
        run(
            "cumulative",
            "append",
            "SELECT bigint(window.end), sum(bigint(window.end) - bigint(ts))"
                + " FROM (SELECT ts, cumulate_window(ts, '1 minute', '20 seconds') FROM events)"
                + " GROUP BY window",
            List.of(List.of(5L, 25L, 55L)),
            batch -> false);

    assertThat(steps.get(0).output.stream().map(Row::toString))
        .containsExactlyInAnyOrder("[20,15]", "[40,50]");
    assertThat(Fallbacks.in(steps.get(0).plan))
        .singleElement()
        .asString()
        .contains("its own window");
  }
}
