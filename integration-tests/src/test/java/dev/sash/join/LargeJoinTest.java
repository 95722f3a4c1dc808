package dev.sash.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins over many batches, which spill, and which are spread for a hot key or for none. */
@Tag("slow")
class LargeJoinTest {
  private static final String MEASURES =
      "count(*), sum(v), min(s), round(stddev(v), 5), count(DISTINCT v), median(v), approx_count_distinct(v), hash(sort_array(collect_list(v))), bit_xor(v)";

  @ParameterizedTest
  @CsvSource({"l.k = e.k, 1000000", "l.k = e.k, 100", "true, 100"})
  void giveSparksRows(String keys, int spreadFrom) {
    SparkSession spark =
        Sessions.with(
            Sessions.flagsOn(),
            Map.of(
                "spark.sash.spread.minRows", String.valueOf(spreadFrom),
                "spark.sql.shuffle.partitions", "4",
                "spark.sql.windowExec.buffer.spill.threshold", "1000"));
    // Labels are dense at first, and then batches apart.
    spark
        .range(0, 150, 1, 2)
        .selectExpr(
            "id",
            "IF(id % 10 = 0, id % 4, 0) k",
            "IF(id < 140, id * 70, id * 9000 - 1250000) t",
            "IF(id % 9 = 0, 20, 900) width")
        .createOrReplaceTempView("labels");
    spark
        .range(0, 60_000, 1, 2)
        .selectExpr(
            "IF(id % 50 = 0, id % 7, 0) k",
            "pmod(hash(id), 99000) t", "nullif(hash(id, 1) % 50, 3) v", "string(hash(id, 2)) s")
        .createOrReplaceTempView("events");
    String lateral =
        "SELECT * FROM labels l, LATERAL (SELECT %s FROM events e WHERE " + keys + " AND %s)";
    String nearest = "SELECT id, e.t FROM labels l %s JOIN events e %s " + keys;
    Map<String, String> queries = new LinkedHashMap<>();
    Stream.of(
            lateral.formatted(MEASURES, "e.t >= l.t AND e.t < l.t + width"),
            lateral.formatted("count(v), sum(v), max(s)", "e.t > l.t"))
        .forEach(sql -> queries.put(sql, sql));
    queries.put(
        nearest.formatted("ASOF", "MATCH_CONDITION (l.t > e.t) ON"),
        nearest.formatted("", "ON l.t > e.t AND").replace("id, e.t", "id, max(e.t)")
            + " GROUP BY id");
    queries.forEach(
        (sql, onSpark) -> {
          SparkSession.setActiveSession(spark);
          Dataset<Row> result = spark.sql(sql);
          List<String> rows = JoinPlanningTest.lines(result);
          assertThat(Plans.last(result))
              .as(sql)
              .contains(spreadFrom == 100 ? "SashSpread" : "SashWindow")
              .doesNotContain("Join");
          if (spreadFrom == 100) {
            assertThat(Plans.metric(Plans.named("SashSpread", result).get(0), "numRanges"))
                .as(sql)
                .isGreaterThan(1);
          }
          assertThat(rows)
              .as(sql)
              .hasSizeGreaterThan(140)
              .isEqualTo(JoinPlanningTest.lines(Sessions.withoutSashLike(spark).sql(onSpark)));
        });
  }
}
