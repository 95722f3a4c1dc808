package dev.sash.custom;

import static dev.sash.custom.Fixtures.lines;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sash.testing.Failures;
import dev.sash.testing.Plans;
import dev.sash.trigger.WindowFunctionException;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BatchQueryTest {
  /** Declarative, imperative, replaced, filtered and distinct, over several types. */
  static final String AGGREGATES =
      "count(*), count(n), sum(n), round(avg(n), 6), min(text), max(struct(n, text)),"
          + " round(stddev(n), 6), sum(CAST(n AS DECIMAL(30, 2))), count(DISTINCT n),"
          + " sum(DISTINCT n) FILTER (WHERE n > 3), count_if(n > 5), median(n),"
          + " sort_array(collect_list(text)), approx_count_distinct(n), max_by(n, ts)";

  private static final String SPILL_THRESHOLD = "spark.sql.windowExec.buffer.spill.threshold";

  private final SparkSession spark = Fixtures.session();
  private final Dataset<Row> events =
      spark.sql(
          """
          SELECT id % 5 k, timestamp_seconds(id * 60) ts, 'start' event_name,
            nullif(pmod(hash(id), 10), 0) n, 'text' || pmod(hash(id, 1), 50) text
          FROM range(0, 200, 1, 3)""");

  @BeforeEach
  void createView() {
    events.createOrReplaceTempView("events");
  }

  @Test
  void aggregatesEqualSparksOverTheSameRows() {
    Dataset<Row> actual =
        spark.sql(
            "SELECT k, counted_last_time, %s, first(n), last(n, true) FROM events GROUP BY k, counted(7, 3)"
                .formatted(AGGREGATES));
    Dataset<Row> expected =
        spark.sql(
            """
            SELECT k, max(ts), %s, min_by(n, ts), max_by(n, ts) FILTER (WHERE n IS NOT NULL)
            FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY ts) - 1 position FROM events)
            JOIN range(0, 40, 3) ON position BETWEEN id AND id + 6
            GROUP BY k, id HAVING count(*) = 7"""
                .formatted(AGGREGATES));

    assertThat(lines(actual)).hasSize(60).containsExactlyInAnyOrderElementsOf(lines(expected));
    assertThat(Plans.metric(Plans.named("SashWindowFunction", actual).get(0), "numOutputRows"))
        .isEqualTo(60);
    assertThat(Plans.executed(expected)).doesNotContain("Sash");
  }

  @Test
  void theDatasetApiGetsTheColumnsAndCanJoinTheResultToItself() {
    Dataset<Row> halves = events.groupBy(col("k"), expr("counted(20)")).agg(sum("n").as("total"));

    assertThat(halves.columns())
        .containsExactly("k", "counted_first_time", "counted_last_time", "total");
    assertThat(halves.as("a").join(halves.as("b"), expr("a.k = b.k")).count()).isEqualTo(20);
    assertThat(halves.join(events, "k").where("ts = counted_last_time").count()).isEqualTo(10);
    assertThat(halves.where(events.col("k").equalTo(1)).count()).isEqualTo(2);
    assertThat(lines(events.groupBy(expr("counted(150)").as("w")).count().select("w.*", "count")))
        .singleElement()
        .asString()
        .endsWith("|150");
  }

  @Test
  void aPeriodicTimerFiresOnlyAsFastAsItsResultsAreRead() {
    Dataset<Row> trillions =
        spark.sql(
            """
            SELECT unix_micros(ad_current_time) FROM VALUES (0, 'start'), (1e7, 'show') t(s, event_name)
            GROUP BY ad('start', 1, '1 microsecond', event_time => timestamp_seconds(s)) LIMIT 3""");

    assertThat(lines(trillions)).containsExactly("0", "1", "2");
  }

  @Test
  void onProcessingTimeABatchHasRowsButNoTimers() {
    Fixtures.define(spark, "idle", TestFunctions.Idle.class.getName());

    assertThat(lines(spark.sql("SELECT idle_what FROM range(2) GROUP BY idle('1 microsecond')")))
        .containsExactly("row", "row");
  }

  @Test
  void resultsMayBeOfEveryType() {
    Fixtures.define(spark, "f", TestFunctions.EveryType.class.getName());
    Dataset<Row> result =
        spark.sql("SELECT f(1.5) FROM VALUES (TIMESTAMP'2024-01-02 03:04:05') GROUP BY f(1.5)");

    assertThat(result.select(expr("to_json(struct(*))")).first().getString(0))
        .isEqualTo(
            "{\"f_total\":1.500000000000000000,\"f_day\":\"2024-01-02\","
                + "\"f_local\":\"2024-01-02T03:04:05.000\",\"f_weekday\":\"TUESDAY\","
                + "\"f_by_hour\":{\"3\":[{\"row_count\":1,\"is_first\":true}]},"
                + "\"f_drift\":\"INTERVAL '0 00:00:00' DAY TO SECOND\"}");
  }

  @Test
  void aColumnFromBeforeAnOuterJoinMayBeNull() {
    Dataset<Row> dim = spark.sql("SELECT id d, id + 7 region, 'r' || id name FROM range(1)");
    Dataset<Row> joined = events.where("k < 2").join(dim, expr("k = d"), "left");
    Column region = dim.col("region");

    Dataset<Row> result =
        joined
            .groupBy(
                region,
                dim.col("name"),
                region.plus(1),
                functions.struct(region),
                expr("counted(40)"))
            .agg(functions.max(functions.struct(region)), functions.count(region))
            .drop("counted_first_time", "counted_last_time");

    assertThat(lines(result))
        .containsExactlyInAnyOrder("7|r0|8|[7]|[7]|40", "null|null|null|[null]|[null]|0");
  }

  @Test
  void aConditionOnTheKeyGoesBelowTheOperatorUnlessItCouldFail() {
    String query =
        "SELECT * FROM (SELECT k, sum(n) total FROM events WHERE k > 0 OR ts < timestamp_seconds(600)"
            + " GROUP BY k, counted(40)) WHERE ";
    List<String> all = lines(spark.sql(query + "true"));
    Dataset<Row> chosen = spark.sql(query + "k IN (1, 2) AND total > 0");
    // Key 0 has rows, but never fires.
    Dataset<Row> divided = spark.sql(query + "8 / k > 3");

    List<String> expected = all.stream().filter(line -> line.matches("[12]\\|.*")).toList();
    assertThat(lines(chosen)).hasSize(2).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(lines(divided)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(Plans.metric(Plans.named("SashWindowFunction", chosen).get(0), "numOutputRows"))
        .isEqualTo(2);
  }

  @Test
  void theCurrentTimeIsThatOfEachRun() {
    Dataset<Row> analysed =
        spark.sql(
            "SELECT max(current_timestamp()) t, max(current_date()) d, max(localtimestamp()) l"
                + " FROM events GROUP BY counted(200)");

    assertThat(
            lines(analysed.selectExpr("t = now()", "d = current_date()", "l = localtimestamp()")))
        .containsExactly("true|true|true");
  }

  /** Windows that slide, that take turns, and that fire again and again. */
  @Test
  void parkedWindowsGiveTheSameRows() {
    Fixtures.define(spark, "turns", TestFunctions.Turns.class.getName());
    spark.sql(
        "CREATE TEMPORARY VIEW many AS SELECT id % 2 k, timestamp_seconds(id) ts,"
            + " nullif(pmod(hash(id), 10), 0) n, 'long text ' || pmod(hash(id, 1), 50) text FROM range(2400)");
    for (String call : List.of("counted(70, 30)", "turns(3, 150)")) {
      String query =
          "SELECT k, %s, hash(collect_list(n)) FROM many GROUP BY k, %s"
              .formatted(AGGREGATES, call);
      spark.conf().unset(SPILL_THRESHOLD);
      List<String> expected = lines(spark.sql(query));
      spark.conf().set(SPILL_THRESHOLD, 50);
      Dataset<Row> parked = spark.sql(query);

      assertThat(lines(parked))
          .hasSizeGreaterThan(10)
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(Plans.metric(Plans.named("SashWindowFunction", parked).get(0), "spillSize"))
          .isPositive();
    }
  }

  @Test
  void aFunctionsFailureKeepsItsReleasedClassAndNamesTheCall() {
    spark.conf().set("spark.sash.windowFunction.maxOpenWindows", 1000);
    String query =
        "SELECT count(*) FROM range(20000) GROUP BY counted(2147483648, 1, event_time => now())";

    Throwable failure = Failures.ofTask(catchThrowable(() -> spark.sql(query).collectAsList()));
    assertThat(failure)
        .hasMessageContaining("more than 1000 open windows")
        .hasCauseInstanceOf(WindowFunctionException.class);
    assertThat(Failures.assertSparkThrowable(failure).getQueryContext()[0].fragment())
        .isEqualTo("counted(2147483648, 1, event_time => now())");
  }

  @Test
  void aRefusalOfArgumentsOnAnExecutorHasAConditionToo() {
    Fixtures.define(spark, "fussy", TestFunctions.Fussy.class.getName());
    Dataset<Row> query = spark.sql("SELECT count(*) FROM range(2) GROUP BY fussy('1 second')");

    Throwable failure = Failures.ofTask(catchThrowable(query::collectAsList));
    assertThat(failure)
        .hasMessageContaining("no licence here")
        .hasCauseInstanceOf(WindowFunctionException.class);
    assertThat(Failures.assertSparkThrowable(failure).getCondition())
        .isEqualTo("FAILED_EXECUTE_UDF");
  }

  @Test
  void aMergeThatRewritesGroupsOfRowsTakesACallAsItsSource() {
    spark
        .conf()
        .set(
            "spark.sql.catalog.memory",
            "org.apache.spark.sql.connector.catalog.InMemoryRowLevelOperationTableCatalog");
    spark.sql(
        "CREATE TABLE memory.t (pk INT NOT NULL, total BIGINT, dep STRING) PARTITIONED BY (dep)");
    spark.sql("INSERT INTO memory.t VALUES (1, 0, 'a'), (9, 0, 'b')");

    spark.sql(
        """
        MERGE INTO memory.t USING (SELECT k, count(*) n FROM events GROUP BY k, counted(30)) s ON pk = k
        WHEN MATCHED THEN UPDATE SET total = n""");

    assertThat(lines(spark.sql("SELECT pk, total FROM memory.t")))
        .containsExactlyInAnyOrder("1|30", "9|0");
  }
}
