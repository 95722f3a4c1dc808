package dev.sash.over;

import static dev.sash.over.Tables.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows on many tasks, against Spark's one. */
class SpreadTest {
  private static final String SPREAD = "SashSpread";
  private static final String NUMBERS = "(SELECT CAST(id AS INT) id FROM range(0, 200, 1, 3))";

  /** Key 0 has nine rows in ten. */
  private static final String SKEWED =
      "(SELECT CAST(id AS INT) id, IF(id % 10 > 0, 0, id % 700) k, hash(id) v, id % 977 t"
          + " FROM range(0, 9000, 1, 3))";

  private static final List<String> RANKS =
      List.of("rank()", "dense_rank()", "percent_rank()", "cume_dist()");
  private static final List<String> BY_POSITION =
      List.of(
          "row_number()",
          "ntile(7)",
          "ntile(5000)",
          "lag(str)",
          "lag(whole, 90, m)",
          "lead(rec, 3)",
          "lag(cents, 2) IGNORE NULLS",
          "lead(dbl, 30) IGNORE NULLS");
  private static final List<String> FRAMED =
      List.of(
          "count(*)",
          "count(whole)",
          "sum(big)",
          "sum(cents)",
          "avg(huge)",
          "sum(span)",
          "min(dbl)",
          "max(lcase)",
          "max(str)",
          "bit_xor(whole)",
          "max_by(id, m)",
          "first(str)",
          "first(cents, true)",
          "last(arr)",
          "last(whole, true)",
          "approx_count_distinct(whole)",
          "near:avg(dbl)",
          "near:var_pop(other)");

  /** Its sort is then stable, so that ties keep the order of the input. */
  private final SparkSession spark =
      Sessions.with(Sessions.withoutSash(), Map.of("spark.sql.sort.enableRadixSort", "false"));

  private final SparkSession sash =
      Sessions.with(
          Sessions.flagsOn(),
          Map.of("spark.sash.spread.minRows", "1", "spark.sql.shuffle.partitions", "8"));

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("sash.spread.seeds", 9));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("seeds")
  void givesSparksRowsInSparksOrder(int seed) {
    Random random = new Random(seed * 7919L);
    List<Row> rows = Tables.rows(random);
    for (SparkSession session : List.of(spark, sash)) {
      Tables.register(session, rows);
      session.conf().set("spark.sql.leafNodeDefaultParallelism", 3);
      session.conf().set("spark.sql.session.timeZone", seed % 2 == 0 ? "UTC" : "Europe/Berlin");
    }
    Windows windows = new Windows(random);
    boolean peers = seed % 3 > 0;
    List<String> calls = new ArrayList<>();
    for (int call = 0; call < 3; call++) {
      calls.add(pick(random, peers && call > 0 ? RANKS : BY_POSITION) + " OVER w");
    }
    for (int call = 0; call < 8; call++) {
      String function = pick(random, FRAMED);
      String frame = windows.frame();
      // Unbounded ends are where the carries are.
      frame =
          call % 4 == 1
              ? frame.replaceFirst("BETWEEN .* AND", "BETWEEN UNBOUNDED PRECEDING AND")
              : frame;
      frame = call % 4 == 2 ? frame.replaceFirst("AND .*", "AND UNBOUNDED FOLLOWING") : frame;
      if (peers || frame.startsWith("ROWS")) {
        String name = function.startsWith("near:") ? " near" + call : "";
        calls.add("%s OVER (w %s)%s".formatted(function.replace("near:", ""), frame, name));
      }
    }
    String order = windows.spec().substring(windows.spec().indexOf("ORDER BY"));
    String sql =
        "SELECT id, %s FROM %s"
            .formatted(String.join(", ", calls), windows.source())
            .replace("OVER w", "OVER (w )")
            .replace("(w ", "(" + order + " ");
    assertThat(Plans.named(SPREAD, same(sql))).hasSize(1);
  }

  /** Twelve rows in up to eight ranges: each has two rows at most, and halos span many. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          id                           | 8
          id DESC                      | 8
          id DIV 3                     | 8
          1                            | 8
          nullif(id, id)               | 8
          nullif(id % 3, 1) DESC, -id  | 8
          """)
  void tiesAreSplitByPosition(String order, int ranges) {
    Dataset<Row> query =
        same(
            """
            SELECT id, row_number() OVER w, ntile(5) OVER w, lag(id, 5) OVER w, lead(id, 11) OVER w,
              lag(v, 2) IGNORE NULLS OVER w, sum(id) OVER (%1$s ROWS BETWEEN 7 PRECEDING AND 2 PRECEDING),
              sum(id) OVER (%1$s ROWS BETWEEN UNBOUNDED PRECEDING AND 4 PRECEDING),
              sum(id) OVER (%1$s ROWS BETWEEN 3 FOLLOWING AND UNBOUNDED FOLLOWING),
              nth_value(id, 7) OVER (%1$s ROWS UNBOUNDED PRECEDING),
              nth_value(v, 2) IGNORE NULLS OVER (%1$s ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
              nth_value(id, 9) OVER (%1$s ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING),
              nth_value(id, 13) OVER (%1$s ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING),
              nth_value(v, 2) IGNORE NULLS OVER (%1$s ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING),
              collect_list(id) OVER (%1$s ROWS 4 PRECEDING)
            FROM (SELECT CAST(id AS INT) id, IF(id %% 4 = 1, id, NULL) v, %2$s o FROM range(0, 12, 1, 5))
            WINDOW w AS (%1$s)"""
                .formatted(
                    "ORDER BY " + (order.matches(".*(DESC|^1).*") ? order : "o"),
                    order.matches(".*(DESC|^1).*") ? "0" : order));
    assertThat(metric(query, "numRanges")).isEqualTo(ranges);
    assertThat(metric(query, "numOutputRows")).isEqualTo(12);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id DIV 9",
        "id DIV 50",
        "id DIV 150",
        "0 * id",
        "nullif(id, id)",
        "IF(id % 3 > 0, 77, id)"
      })
  void peersMayLieOnBothSidesOfABoundary(String key) {
    Dataset<Row> query =
        same(
            """
            SELECT id, rank() OVER w, dense_rank() OVER w, cume_dist() OVER w, percent_rank() OVER w,
              sum(id) OVER w, last(id) OVER w, nth_value(id, 60) OVER w, row_number() OVER w,
              lag(id, 2) OVER w, lead(id, 30) OVER w, sum(id) OVER (ORDER BY k ROWS UNBOUNDED PRECEDING),
              first(id) OVER (ORDER BY k RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
            FROM (SELECT *, %s k FROM %s) WINDOW w AS (ORDER BY k)"""
                .formatted(key, NUMBERS));
    assertThat(metric(query, "numRanges")).isGreaterThanOrEqualTo(8);
  }

  @Test
  void peersStayTogetherUnderARangeOffset() {
    String sql = "SELECT id, sum(id) OVER (ORDER BY id DIV 50 RANGE 1 PRECEDING) FROM " + NUMBERS;
    assertThat(metric(same(sql), "numRanges")).isEqualTo(4);
  }

  @Test
  void totalsWithAnOrderHeedIt() {
    String sql =
        "SELECT id, first(id) OVER (ORDER BY -id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM ";
    assertThat(metric(same(sql + NUMBERS), "numRanges")).isEqualTo(8);
  }

  @Test
  void momentsOfEqualOrInfiniteValuesAreSparks() {
    String equal =
        "SELECT id, skewness(0.1D) OVER (ORDER BY id), var_pop(0.7D) OVER (ORDER BY id) FROM ";
    assertThat(metric(same(equal + NUMBERS), "numRanges")).isEqualTo(8);
    String infinite =
        "SELECT id, covar_pop(IF(id = 24, double('inf'), id), id % 7) OVER (ORDER BY id) near FROM ";
    assertThat(metric(same(infinite + NUMBERS), "numRanges")).isEqualTo(1);
  }

  @Test
  void tiesKeepTheOrderOfAnEarlierSort() {
    String sql = "SELECT id, row_number() OVER (ORDER BY 1) FROM (SELECT * FROM %s %s BY hash(id))";
    for (SparkSession session : List.of(spark, sash)) {
      session.conf().set("spark.sql.adaptive.coalescePartitions.enabled", false);
      session.conf().set("spark.sql.shuffle.partitions", 8);
    }
    for (String sort : List.of("ORDER", "DISTRIBUTE BY id % 5 SORT")) {
      assertThat(metric(same(sql.formatted(NUMBERS, sort)), "numRanges")).isGreaterThan(2);
    }
  }

  @Test
  void sparksWarningIsLoggedOnlyForOneTask() {
    SparkVersion.assumeAtLeast("4.0");
    String sql = "SELECT id, rank() OVER (ORDER BY id), sum(id) OVER () FROM " + NUMBERS;
    assertThat(warnings(() -> spark.sql(sql).collectAsList())).contains("No Partition Defined");
    assertThat(warnings(() -> sash.sql(sql).collectAsList()))
        .doesNotContain("No Partition Defined");
  }

  @Test
  void theFlagWorksAloneAndYieldsToOthers() {
    sash.conf().set("spark.sash.enabled", false);
    sash.conf().set("spark.sash.spread.enabled", true);
    assertThat(metric(same("SELECT id, rank() OVER (ORDER BY id) FROM " + NUMBERS), "numRanges"))
        .isEqualTo(8);
    Dataset<Row> hot =
        sash.sql("SELECT id, lag(v) OVER (PARTITION BY k ORDER BY id) FROM " + SKEWED);
    hot.collectAsList();
    assertThat(Plans.named(SPREAD, hot)).hasSize(1);
    assertThat(
            Plans.extended(
                same("SELECT id, sum(id) OVER (ORDER BY id ROWS 3 PRECEDING) FROM " + NUMBERS)))
        .contains("not spread", "spark.sash.slidingAggregates.enabled is off");
  }

  @Test
  void framesThatStepBackOverMonthEndsAreSparks() {
    Dataset<Row> query =
        same(
            """
            SELECT id, count(*) OVER (ORDER BY t RANGE INTERVAL 1 MONTH PRECEDING),
              count(*) OVER (ORDER BY t RANGE BETWEEN CURRENT ROW AND INTERVAL 1 MONTH FOLLOWING)
            FROM (SELECT id, TIMESTAMP'2023-01-20' + make_dt_interval(0, id * 11) t FROM %s)"""
                .formatted(NUMBERS));
    assertThat(metric(query, "numRanges")).isEqualTo(8);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void overflowsAreSparks(boolean ansi) {
    for (SparkSession session : List.of(spark, sash)) {
      session.conf().set("spark.sql.ansi.enabled", ansi);
    }
    String running =
        "SELECT id, sum(IF(id < %d, -1, 1) * 90000000000000000L) OVER (ORDER BY id) FROM "
            + NUMBERS;
    // The later rows alone overflow, but no running sum does.
    Dataset<Row> query = same(running.formatted(60));
    assertThat(Plans.extended(query)).contains("may overflow");
    String wrapping =
        "SELECT id, count(*) OVER (ORDER BY 2147482652 + 5 * id RANGE BETWEEN CURRENT ROW AND 9 FOLLOWING)"
            + " FROM "
            + NUMBERS;
    for (String sql : List.of(running.formatted(0), wrapping)) {
      if (ansi) {
        assertThatThrownBy(() -> sash.sql(sql).collectAsList()).hasMessageContaining("OVERFLOW");
      } else {
        assertThat(metric(same(sql), "numRanges")).isEqualTo(1);
      }
    }
  }

  @Test
  void largeHalosMakeFewerRanges() {
    String sql =
        "SELECT CAST(id AS INT), max(id) OVER (ORDER BY -id ROWS %d PRECEDING) FROM range(0, 120000, 1, 2)";
    Dataset<Row> small = sash.sql(sql.formatted(10));
    small.collectAsList();
    assertThat(metric(small, "numHaloRows")).isBetween(70L, 6000L);
    Dataset<Row> large = sash.sql(sql.formatted(50_000));
    assertThat(large.collectAsList())
        .allMatch(row -> row.getLong(1) == Math.min(119_999, row.getInt(0) + 50_000));
    assertThat(metric(large, "numRanges")).isBetween(1L, 2L);
  }

  @Test
  void aSortByTheWindowsOrderIsFreeAndAGroupingIsRight() {
    String numbered =
        "(SELECT k, row_number() OVER (ORDER BY k) n FROM (SELECT id DIV 30 k FROM %s))"
            .formatted(NUMBERS);
    Dataset<Row> sorted = same("SELECT n, k FROM %s ORDER BY k".formatted(numbered));
    assertThat(Plans.named("Sort", sorted)).isEmpty();
    assertThat(metric(sorted, "numRanges")).isEqualTo(8);
    for (String sql :
        List.of(
            "SELECT min(n), count(*) FROM %s GROUP BY k ORDER BY 1",
            "SELECT n, k FROM %s ORDER BY k, n DESC", "SELECT max(n) FROM %s")) {
      assertThat(metric(same(sql.formatted(numbered)), "numRanges")).isEqualTo(8);
    }
  }

  @Test
  void anInputThatTurnsOutSmallRunsInOneTask() {
    sash.conf().set("spark.sash.spread.minRows", 100);
    String sql = "SELECT id, rank() OVER (ORDER BY id) FROM ";
    String distinct = "(SELECT DISTINCT id % 9 id FROM " + NUMBERS + ")";
    assertThat(Plans.named(SPREAD, same(sql + distinct))).isEmpty();
    assertThat(Plans.named(SPREAD, same(sql + NUMBERS + " WHERE id < 50"))).isEmpty();
    sash.conf().set("spark.sql.adaptive.enabled", false);
    assertThat(metric(same(sql + distinct), "numRanges")).isEqualTo(1);
    assertThat(metric(same(sql + NUMBERS + " WHERE id < 0"), "numRanges")).isEqualTo(1);
  }

  @Test
  void otherCallsRunInOneTaskAndSayWhy() {
    Dataset<Row> query = same("SELECT id, collect_list(id) OVER (ORDER BY id) FROM " + NUMBERS);
    assertThat(Plans.named(SPREAD, query)).isEmpty();
    assertThat(Plans.extended(query)).contains("not spread", "has no small summary");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHotKeyIsSpread(boolean coalesce) {
    sash.conf().set("spark.sql.adaptive.coalescePartitions.enabled", coalesce);
    sash.conf().set("spark.sash.exchange.enabled", coalesce);
    String sql =
        """
        SELECT id, sum(v) OVER w, lag(v, 3) OVER w, dense_rank() OVER w, ntile(4) OVER w,
          max(v) OVER (PARTITION BY k ORDER BY t RANGE BETWEEN 9 PRECEDING AND 4 FOLLOWING),
          avg(t) OVER (PARTITION BY k), row_number() OVER (PARTITION BY k ORDER BY v DESC, id)
        FROM %s WINDOW w AS (PARTITION BY k ORDER BY t)"""
            .formatted(SKEWED);
    sash.conf().set("spark.sash.totals.enabled", false);
    Dataset<Row> query = sash.sql(sql);
    Answers.assertSame(Answers.of(query), Answers.of(spark.sql(sql)), sql);
    assertThat(Plans.named(SPREAD, query))
        .as(Plans.executed(query))
        .hasSize(3)
        .allMatch(window -> Plans.metric(window, "numRanges") >= 7);
  }

  @Test
  void evenKeysAndKeysThatMustStayTogetherKeepTheirPlan() {
    String window = "SELECT k, lag(v) OVER (PARTITION BY %s ORDER BY id) x FROM %s";
    Dataset<Row> even = sash.sql(window.formatted("t", SKEWED));
    Dataset<Row> grouped = sash.sql(window.formatted("k", SKEWED)).groupBy("k").max("x");
    Dataset<Row> repartitioned =
        sash.sql(window.formatted("k", SKEWED)).repartition(functions.col("k"));
    for (Dataset<Row> query : List.of(even, grouped, repartitioned)) {
      query.collectAsList();
      assertThat(Plans.named(SPREAD, query)).isEmpty();
    }
    assertThat(Plans.extended(grouped)).contains("needs each key's rows in one task");
  }

  /** Checks the rows, in the order in which they come. */
  private Dataset<Row> same(String sql) {
    Dataset<Row> baseline = spark.sql(sql);
    Dataset<Row> query = sash.sql(sql);
    Answers.assertSame(query.collectAsList(), baseline.collectAsList(), sql);
    assertThat(Plans.executed(baseline)).doesNotContain("Sash");
    return query;
  }

  private static long metric(Dataset<Row> query, String name) {
    assertThat(Plans.named(SPREAD, query)).as(Plans.extended(query)).hasSize(1);
    return Plans.metric(Plans.named(SPREAD, query).get(0), name);
  }

  private static String warnings(Runnable query) {
    StringWriter log = new StringWriter();
    Appender appender = WriterAppender.newBuilder().setName("warnings").setTarget(log).build();
    LoggerContext context = LoggerContext.getContext(false);
    LoggerConfig all = new LoggerConfig();
    all.setLevel(Level.WARN);
    all.setAdditive(false);
    all.addAppender(appender, Level.WARN, null);
    appender.start();
    List<String> names = List.of("org.apache.spark.sql.execution.window", "dev.sash.over");
    names.forEach(name -> context.getConfiguration().addLogger(name, all));
    context.updateLoggers();
    try {
      query.run();
    } finally {
      names.forEach(context.getConfiguration()::removeLogger);
      context.updateLoggers();
    }
    return log.toString();
  }
}
