package dev.sash.join;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.api.AsOf;
import dev.sash.api.Sash;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Spark's own as-of joins, the one behind merge_asof and that of Spark 4.3's SQL, and Sash's in
 * Java.
 */
class SparksAsOfTest {
  private static final String WHOLE =
      "element_at(array(-9223372036854775807, -4, 0, 3, 11, 40, 9223372036854775800, NULL), int(%s %% 8) + 1)";

  /** Around the hour that New York has twice. */
  private static final String MOMENTS = "timestamp_seconds(1793506000 + %s * 1291)";

  @ParameterizedTest
  @CsvSource({
    "backward, true, left, ",
    "forward, false, inner, ",
    "nearest, true, left, ",
    "nearest, false, inner, 9",
    "backward, false, left, 7"
  })
  void theNodeGivesSparksRows(String direction, boolean exact, String how, Integer tolerance) {
    for (String time : List.of(WHOLE, MOMENTS)) {
      SparkSession spark =
          Sessions.with(
              Sessions.flagsOn(),
              Map.of(
                  "spark.sql.ansi.enabled",
                  "false",
                  "spark.sql.session.timeZone",
                  "America/New_York"));
      Function<SparkSession, Dataset<Row>> query =
          session -> {
            var left =
                (org.apache.spark.sql.classic.Dataset<Row>)
                    session.range(16).selectExpr("id", "id % 3 k", time.formatted("id") + " t");
            var right =
                (org.apache.spark.sql.classic.Dataset<Row>)
                    session
                        .range(1, 14)
                        .selectExpr("id % 3 rk", time.formatted("(id + 1)") + " rt");
            Column farthest =
                tolerance == null
                    ? null
                    : expr(
                        time.equals(WHOLE)
                            ? "" + tolerance
                            : "INTERVAL %d0 MINUTES".formatted(tolerance));
            Dataset<Row> joined =
                left.joinAsOf(
                    right,
                    left.col("t"),
                    right.col("rt"),
                    left.col("k").equalTo(right.col("rk")),
                    how,
                    farthest,
                    exact,
                    direction);
            // Two rows may be as near.
            return direction.equals("nearest")
                ? joined.selectExpr("id", "IF(t > rt, t - rt, rt - t)")
                : joined;
          };
      Dataset<Row> result = query.apply(spark);
      assertThat(Plans.executed(result)).contains("of a join by time").doesNotContain("Join");
      assertThat(JoinPlanningTest.lines(result))
          .isNotEmpty()
          .isEqualTo(JoinPlanningTest.lines(query.apply(Sessions.withoutSashLike(spark))));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(l.t >= e.t) ON l.k = e.k",
        "(e.t > l.t) USING (k)",
        "(string(l.t) > string(e.t))",
        "(l.t <= e.t) ON l.k <=> e.k AND e.t < l.t + 3 AND e.t <> 5",
        "((l.k, l.t) > (e.k, e.t))"
      })
  void sqlGivesTheRowsOfSpark43(String match) {
    SparkVersion.assumeAtLeast("4.3");
    SparkSession spark = Sessions.flagsOn();
    spark
        .range(30)
        .selectExpr("nullif(id % 4, 3) k", "nullif(id % 13, 7) t", "id")
        .createOrReplaceTempView("l");
    spark
        .range(20)
        .selectExpr("nullif(id % 3, 2) k", "nullif(id % 11, 2) t")
        .createOrReplaceTempView("e");
    String sql = "SELECT id, e.t FROM l LEFT ASOF JOIN e MATCH_CONDITION " + match;
    Map<String, String> parsesIt = Map.of("spark.sql.join.asofJoin.enabled", "true");
    List<String> expected =
        JoinPlanningTest.lines(Sessions.with(Sessions.withoutSashLike(spark), parsesIt).sql(sql));
    for (Map<String, String> settings : List.of(Map.<String, String>of(), parsesIt)) {
      Dataset<Row> result = Sessions.with(spark, settings).sql(sql);
      assertThat(Plans.executed(result)).contains("of a join by time");
      assertThat(JoinPlanningTest.lines(result)).isEqualTo(expected);
    }
  }

  @Test
  void javaHasTheMeaningOfPandas() {
    SparkSession spark = Sessions.flagsOff();
    Dataset<Row> rows =
        spark.sql(
            "SELECT k, timestamp_seconds(t) `a.t`, t v FROM VALUES ('a', 0), ('a', 4), ('a', 8), ('a', 20), (NULL, 1), (NULL, 2) t(k, t)");
    AsOf options =
        AsOf.on("A.t")
            .by("k")
            .direction("Nearest")
            .allowExactMatches(false)
            .tolerance(expr("'4 seconds'"));
    Dataset<Row> joined = Sash.asofJoin(rows, rows, options);
    assertThat(joined.columns()).containsExactly("k", "a.t", "v_x", "v_y");
    assertThat(JoinPlanningTest.lines(joined.select("v_x", "v_y")))
        .containsExactly("0|4", "1|2", "20|null", "2|1", "4|0", "8|4");
    assertThatThrownBy(() -> Sash.asofJoin(rows, rows, options.direction("up")))
        .hasMessageContaining("backward, forward or nearest, not 'up'");
    assertThatThrownBy(() -> Sash.asofJoin(rows, rows, options.tolerance(expr("5"))))
        .hasMessageContaining("a duration such as '5 minutes'");
    assertThatThrownBy(() -> Sash.asofJoin(rows, rows, options.how("full")))
        .hasMessageContaining("INNER or LEFT");
  }
}
