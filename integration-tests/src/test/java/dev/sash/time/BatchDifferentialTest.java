package dev.sash.time;

import static dev.sash.time.Events.HOP;
import static dev.sash.time.Events.SLICED;
import static dev.sash.time.Events.compare;
import static dev.sash.time.Events.withEvents;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.window;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sash.catalyst.plan.Fallbacks;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sash's {@code window()} against Spark's, on the same rows. */
@Tag("slow")
class BatchDifferentialTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
  void randomWindows(int seed) {
    Random random = new Random(seed * 7919L);
    long slide = (1 + random.nextInt(20)) * 1_000_000L + (seed % 3 == 0 ? random.nextInt(999) : 0);
    long size = slide * (1 + random.nextInt(9)) + (seed % 2 == 0 ? 1 + random.nextLong(slide) : 0);
    String call =
        "window(%s, '%d microseconds', '%d microseconds', '%d microseconds')"
            .formatted(
                List.of("ts", "ntz", "string(ts)").get(seed % 3),
                size,
                slide,
                random.nextLong(1 - slide, slide));
    Map<String, String> settings =
        Map.of(
            "spark.sql.adaptive.enabled", String.valueOf(random.nextBoolean()),
            "spark.sql.codegen.wholeStage", String.valueOf(seed % 5 != 0),
            "spark.sql.codegen.factoryMode", seed == 5 ? "NO_CODEGEN" : "CODEGEN_ONLY");
    String keys = List.of("", ", k", ", s, k").get(random.nextInt(3));
    String sql =
        "SELECT window%s, count(*), sum(v), avg(v), min(v) FROM events GROUP BY %s%1$s"
            .formatted(keys, call);

    assertThat(Plans.executed(compare(seed, settings, spark -> spark.sql(sql))))
        .contains(size == slide ? "sash_slice" : SLICED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(v), sum(d), avg(d), sum(CAST(d AS DECIMAL(38, 9))), stddev(v), corr(v, id), max(f),"
            + " bit_xor(v), bool_or(v > 25), max_by(v, id), try_sum(int(v)), sum(make_dt_interval(v))",
        "count(*) FILTER (WHERE v > 0), count(*) FILTER (WHERE v < 0), sum(v) + max(v),"
            + " sum(100 DIV v) FILTER (WHERE v <> 0), approx_count_distinct(s, 0.2)",
        "min(s), max(struct(v, s)), max(array(s)), count(s)",
        "max(CAST(nullif(v % 2, 0) AS DECIMAL(30, 2))), regr_avgx(v, id), covar_pop(v, id), count_if(v > 0)",
        "sort_array(collect_list(v)), sort_array(collect_set(s)), percentile(v, 0.3), sum(v),"
            + " approx_percentile(v, 0.5), hll_sketch_estimate(hll_sketch_agg(v)),"
            + " approx_count_distinct(v, 0.2), greatest_string(s)",
        "mode(v, true), listagg(s) WITHIN GROUP (ORDER BY s), sum(v)",
        "sum(v * (SELECT max(id) FROM range(3))), count_if(v IN (SELECT id FROM range(9))),"
            + " count(*) FILTER (WHERE EXISTS (SELECT 1 FROM range(3) WHERE id > 1))",
        "listagg(s) WITHIN GROUP (ORDER BY id DESC), listagg(string(id), ',') WITHIN GROUP (ORDER BY s, id)"
      })
  void everyKindOfAggregateIsSliced(String aggregates) {
    Assumptions.assumeTrue(SparkVersion.accepts(aggregates));
    assertThat(
            Plans.executed(
                compare("SELECT window, k, " + aggregates + " FROM events GROUP BY k, HOP")))
        .contains(SLICED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT window, k FROM events GROUP BY HOP, k",
        "SELECT DISTINCT HOP AS w FROM events",
        "SELECT window, string(f), array(k), v % 2, count(*) FROM events GROUP BY f, array(k), HOP, v % 2",
        "SELECT window_time(window), n FROM (SELECT window, count(*) n FROM events GROUP BY HOP)",
        "SELECT window.start, sum(v) FROM (SELECT v, HOP FROM events) GROUP BY window.start",
        "SELECT w.start, w.end, hour(w.end), k, sum(x) FROM (SELECT k, v * 2 x, HOP w FROM events)"
            + " WHERE x > 0 GROUP BY ALL",
        "SELECT window, k, sum(v) FROM events GROUP BY HOP, k"
            + " HAVING sum(v) > 0 AND (window.start > TIMESTAMP'1970-01-01' OR k = 1)",
        "SELECT window, sum(n) FROM (SELECT window w, count(*) n FROM events GROUP BY HOP)"
            + " GROUP BY window(w, '2 minutes', '1 minute')",
        "WITH sums AS (SELECT window, k, sum(v) n FROM events GROUP BY HOP, k)"
            + " SELECT * FROM sums a JOIN sums b USING (window) WHERE a.k < b.k",
        "WITH sums AS (SELECT window, sum(v) n, rand() r FROM events GROUP BY HOP)"
            + " SELECT a.window, a.n + b.n FROM sums a JOIN sums b USING (window, r)",
        "SELECT window, sum(v) FROM events GROUP BY HOP"
            + " UNION ALL SELECT window, max(v) FROM events GROUP BY HOP",
        "SELECT id FROM range(99) WHERE id IN (SELECT count(*) FROM events GROUP BY HOP)",
        "SELECT window, k, s, sum(v) FROM (SELECT k, s, v, HOP FROM events) GROUP BY window, ROLLUP (k, s)",
        "SELECT window, r.id, sum(v) FROM range(3) r JOIN (SELECT k, v, HOP FROM events) ON k <= r.id GROUP BY ALL",
        "SELECT window, count(r.id) FROM (SELECT v, HOP FROM events) LEFT JOIN range(9) r ON v = r.id GROUP BY ALL",
        "SELECT window, count(*) FROM (SELECT v, HOP FROM events) WHERE second(window.end) < 30"
            + " AND v NOT IN (SELECT id FROM range(9)) GROUP BY window",
        // One slice makes several rows: adaptive execution must not take it for one.
        "SELECT window, count(*) FROM events WHERE id = 1 GROUP BY HOP ORDER BY window DESC LIMIT 2",
      })
  void queriesAroundASlicedAggregation(String sql) {
    assertThat(Plans.executed(compare(sql))).contains(SLICED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(DISTINCT s)",
        "count(DISTINCT f, v % 3) + 1",
        "count(DISTINCT nullif(k, 1))",
        "count(DISTINCT k), sum(DISTINCT k) + 1, count(DISTINCT 7)",
        "count(DISTINCT f), string(sum(DISTINCT f)), count(*)",
        "count(DISTINCT s, v), count(DISTINCT v, s), max(s)",
        "sum(DISTINCT d), avg(DISTINCT d), sum(d), percentile(DISTINCT d, 0.5), percentile(d, 0.5)",
        "count(DISTINCT v % 7), sum(100 DIV v) FILTER (WHERE v <> 0), sort_array(collect_list(s))",
        "listagg(DISTINCT s, ',') WITHIN GROUP (ORDER BY s DESC), count(*)",
        "sort_array(collect_list(DISTINCT s))",
        "count(DISTINCT array(f, v)), greatest_string(s)",
        "count(DISTINCT s), sum(DISTINCT v), count(DISTINCT k, f), avg(v), count(*) FILTER (WHERE v > 0)",
        "count(DISTINCT s) FILTER (WHERE v > 20), count(DISTINCT s) FILTER (WHERE v < -15)",
      })
  void distinctAggregatesAreSliced(String aggregates) {
    Assumptions.assumeTrue(SparkVersion.accepts(aggregates));
    String sql =
        "SELECT window, k, %s FROM events GROUP BY k, HOP HAVING second(window.start) <> 15";
    assertThat(Plans.executed(compare(sql.formatted(aggregates))))
        .contains(SLICED)
        .doesNotContain("sash_windows");
  }

  @Test
  void theSlicesOfAWindowSpill() {
    String sql =
        "SELECT window, sum(v), max(s), sort_array(collect_list(id)) FROM events"
            + " GROUP BY window(ts, '1 minute', '3 seconds')";
    Dataset<Row> result =
        compare(
            0, Map.of("spark.sql.windowExec.buffer.spill.threshold", "4"), spark -> spark.sql(sql));
    assertThat(Plans.metric(Plans.named(SLICED, result).get(0), "spillSize")).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT *, HOP FROM events",
        "SELECT * FROM range(3) r, LATERAL"
            + " (SELECT window, sum(v) FROM events WHERE k = r.id GROUP BY window(ts, '1 minute'))",
        "SELECT HOP AS w, explode(array(v, k)) FROM events",
        "SELECT count(*) FROM (SELECT v, HOP FROM events)",
        "SELECT window(CAST(ts AS DATE), '36 hours', '1 day'), id FROM events",
        "SELECT window(ntz, '7 seconds', '7 seconds', '-2 seconds'), id FROM events",
        "SELECT * FROM (SELECT id, HOP FROM events WHERE k = 0 AND v > 20)"
            + " JOIN (SELECT s, HOP FROM events WHERE v < -15) USING (window)",
        "SELECT window, window.end, k, count(DISTINCT s), count(DISTINCT v), max(window.start)"
            + " FROM events GROUP BY window(ts, '1 minute'), k",
        "SELECT window, hour(window.end), sum(v) FROM (SELECT v, window(ts, '1 minute') FROM events)"
            + " GROUP BY ALL",
      })
  void tumblingWindowsAndProjections(String sql) {
    compare(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "both the window and the row | SELECT window, count(DISTINCT window.end - ts) FROM (SELECT ts, HOP FROM events) GROUP BY window",
        "Join reads | SELECT window, count(*) FROM (SELECT HOP FROM events) JOIN range(9) ON id = second(window.end) GROUP BY window",
        "Join reads | SELECT window, count(*) FROM range(9) r LEFT JOIN (SELECT k, HOP FROM events) ON r.id = k GROUP BY window",
        "reads its own window | SELECT window, max(window.end - ts) FROM (SELECT ts, HOP FROM events) GROUP BY window",
        "non-deterministic | SELECT window, sum(x) FROM (SELECT HOP, IF(rand() < v + 99, v, 0) x FROM events) GROUP BY window",
        "both the window and the row | SELECT window, count(*) FROM (SELECT ts, HOP FROM events) WHERE ts < window.start + INTERVAL 9 SECONDS GROUP BY window",
        "several windows | SELECT minute(window.end), count(*) FROM (SELECT HOP FROM events) GROUP BY 1",
        "compared by its bytes | SELECT window, c, count(*) FROM (SELECT ts, s COLLATE UTF8_LCASE c FROM events) GROUP BY HOP, c",
        "Expand reads | SELECT window, k, count(*) FROM (SELECT k, HOP FROM events) GROUP BY ROLLUP (window, k)",
        "sorted input | SELECT window, first(id) FROM (SELECT /*+ COALESCE(1) */ * FROM (SELECT * FROM events ORDER BY id DESC LIMIT 500)) GROUP BY HOP",
      })
  void whatCannotBeSlicedIsRightAndSaysWhy(String reason, String sql) {
    if (reason.equals("compared by its bytes")) {
      SparkVersion.assumeAtLeast("4.0");
    }
    Dataset<Row> result = compare(sql);
    assertThat(Plans.executed(result)).contains("sash_windows").doesNotContain(SLICED);
    assertThat(Plans.extended(result))
        .containsPattern("copied into all its time windows.*" + reason);
  }

  /** Spark refuses these, since its copying of rows cannot be correlated. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT r.id FROM range(4) r WHERE EXISTS (SELECT 1 FROM events WHERE k = r.id GROUP BY HOP HAVING count(*) > 12)"
            + " | SELECT DISTINCT bigint(k) FROM events WHERE k >= 0 GROUP BY HOP, k HAVING count(*) > 12",
        "SELECT r.id FROM range(4) r WHERE r.id + 1 IN (SELECT count(*) FROM events WHERE k = r.id GROUP BY HOP)"
            + " | SELECT DISTINCT bigint(k) FROM events GROUP BY HOP, k HAVING count(*) = k + 1",
        "SELECT r.id, (SELECT max(n) FROM (SELECT count(*) n FROM events WHERE k = r.id GROUP BY HOP)) FROM range(4) r"
            + " | SELECT r.id, max(n) FROM range(4) r LEFT JOIN (SELECT k, count(*) n FROM events GROUP BY HOP, k) ON k = r.id GROUP BY r.id",
      })
  void aCorrelatedSubqueryEqualsItsJoin(String correlated, String joined) {
    Dataset<Row> sashes =
        withEvents(Sessions.flagsOn(), 0, Map.of()).sql(correlated.replace("HOP", HOP));
    Results.assertSame(correlated, sashes.collectAsList(), compare(joined).collectAsList());
    assertThat(Plans.executed(sashes)).contains(SLICED);
  }

  @Test
  void aFallbackInASubqueryHasOneReason() {
    Dataset<Row> result =
        compare(
            "SELECT (SELECT max(n) FROM (SELECT max(window.end - ts) n FROM (SELECT ts, HOP FROM events) GROUP BY window))");
    assertThat(Fallbacks.in(result.queryExecution().executedPlan()))
        .singleElement()
        .asString()
        .contains("its own window");
  }

  @Test
  void theDatasetApi() {
    Dataset<Row> result =
        compare(
            0,
            Map.of(),
            spark ->
                spark
                    .table("events")
                    .groupBy(window(col("ts"), "1 minute", "20 seconds", "5 seconds"))
                    .pivot("k", List.<Object>of(0, 1))
                    .sum("v"));
    assertThat(Plans.executed(result)).contains(SLICED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "window(now())",
        "window(now(), '1 fortnight')",
        "window(now(), '')",
        "window(now(), NULL)",
        "window(now(), string(id))",
        "window(now(), '0 seconds')",
        "window(now(), '1 second', '-1 second')",
        "window(now(), '1 second', '2 seconds')",
        "window(now(), '2 seconds', '1 second', '-1 second')",
        "window(now(), '2 seconds'), window(now(), '3 seconds')",
      })
  void badCallsGetSparksErrors(String call) {
    String sql = "SELECT " + call + " FROM range(1)";
    Throwable sparks = catchThrowable(() -> Sessions.withoutSash().sql(sql));
    assertThat(catchThrowable(() -> Sessions.flagsOn().sql(sql)))
        .hasSameClassAs(sparks)
        .hasMessageStartingWith(sparks.getMessage().lines().findFirst().orElseThrow());
  }
}
