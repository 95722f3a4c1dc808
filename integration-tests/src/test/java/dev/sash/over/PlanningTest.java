package dev.sash.over;

import static org.apache.spark.sql.functions.udaf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.expressions.Aggregator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When Sash's operator is planned, what EXPLAIN says of it, and how Spark treats it as a node. */
class PlanningTest {
  private static final String DEQUE = "spark.sql.window.monotonicDeque.enabled";
  private static final String FROM =
      " FROM (SELECT int(id) id, id % 3 k, hash(id) % 50 v, hash(id, 1) % 50 u FROM range(90))";
  private static final String FRAME = "PARTITION BY k ORDER BY id ROWS 3 PRECEDING";

  private static String select(String calls) {
    return "SELECT id, %s%s WINDOW w AS (%s), o AS (PARTITION BY k ORDER BY id)"
        .formatted(calls, FROM, FRAME);
  }

  @Test
  void theFlagSwitchesInARunningSession() {
    SparkSession spark = Sessions.flagsOff();
    String sql = select("min(v) OVER w");
    assertThat(Plans.executed(spark.sql(sql))).doesNotContain("Sash");
    spark.sql("SET " + DEQUE + " = TRUE");
    assertThat(Plans.executed(spark.sql(sql))).contains("SashWindow");
    spark.sql("RESET " + DEQUE);
    assertThat(Plans.executed(spark.sql(sql))).doesNotContain("Sash");
    assertThatThrownBy(() -> spark.sql("SET " + DEQUE + " = yes")).hasMessageContaining("yes");
  }

  @Test
  void withTheFlagsOffPlansAreSparks() {
    SparkSession stock = Sessions.withoutSash();
    String sql =
        select("min(v) OVER w, avg(v) OVER w, rank() OVER o, median(v) OVER (PARTITION BY k)");
    UnaryOperator<String> withoutIds = plan -> plan.replaceAll("(#|plan_id=)\\d+", "");
    assertThat(withoutIds.apply(Plans.executed(Sessions.flagsOff().sql(sql))))
        .isEqualTo(withoutIds.apply(Plans.executed(stock.sql(sql))))
        .doesNotContain("Sash");
  }

  @Test
  void explainNamesEachAlgorithm() {
    String sql =
        select(
            "max(v) OVER w, sum(v) OVER w, stddev(v) OVER w, count(DISTINCT v) OVER w,"
                + " median(v) OVER w, rank() OVER o, lag(v) OVER o");
    Dataset<Row> query = Sessions.flagsOn().sql(sql);
    String frame = " ROWS BETWEEN 3 PRECEDING AND CURRENT ROW: ";
    for (String mode : List.of("simple", "formatted")) {
      assertThat(query.queryExecution().explainString(ExplainMode.fromString(mode)))
          .contains(
              "max(v)" + frame + "monotonic deque",
              "sum(v)" + frame + "exact sum",
              frame + "two stacks",
              "count(DISTINCT v)" + frame + "distinct set",
              "median(v)" + frame + "two heaps",
              "RANK(): running",
              ": offset");
    }
    assertThat(Plans.named("SashWindow", query).get(0).toJSON()).contains("SashWindowExec");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "collect_list(v) OVER w; spark.sash.slidingAggregates.enabled is off",
        "longest(string(v)) OVER w; spark.sash.slidingAggregates.enabled is off",
        "sum(v) OVER w; spark.sash.slidingAggregates.enabled is off"
      })
  void aNeighbourStaysOnSparkAndSaysWhy(String neighbour, String reason) {
    Function<SparkSession, Dataset<Row>> run =
        spark -> {
          spark.udf().register("longest", udaf(new Longest(), Encoders.STRING()));
          return spark.sql(select(neighbour + ", min(v) OVER w, lead(v) OVER o"));
        };
    Dataset<Row> query = run.apply(Sessions.with(Sessions.flagsOff(), Map.of(DEQUE, "true")));
    Dataset<Row> naive = run.apply(Sessions.withoutSash());

    Answers.assertSame(Answers.of(query), Answers.of(naive), neighbour);
    assertThat(Plans.executed(naive)).doesNotContain("Sash");
    assertThat(Plans.executed(query)).contains("monotonic deque", ": offset");
    assertThat(Plans.named("Window", query)).hasSize(1);
    assertThat(Plans.named("Exchange", query)).hasSize(1);
    assertThat(Plans.extended(query)).contains(reason);
  }

  @Test
  void ranksAloneNeedTheirOwnFlag() {
    Dataset<Row> query =
        Sessions.with(Sessions.flagsOff(), Map.of(DEQUE, "true")).sql(select("rank() OVER o"));
    assertThat(Plans.executed(query)).doesNotContain("Sash");
    assertThat(Plans.extended(query)).contains("spark.sash.ranking.enabled is off");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "min(v) OVER (PARTITION BY k ORDER BY id ROWS 3 PRECEDING); true",
        "max(v) OVER (PARTITION BY k ORDER BY id ROWS 3 PRECEDING); false",
        "min(u) OVER (PARTITION BY k ORDER BY id ROWS 3 PRECEDING); false",
        "min(v) OVER (PARTITION BY u ORDER BY id ROWS 3 PRECEDING); false",
        "min(v) OVER (PARTITION BY k ORDER BY id DESC ROWS 3 PRECEDING); false",
        "min(v) OVER (PARTITION BY k ORDER BY id ROWS 4 PRECEDING); false",
        "min(v) OVER (PARTITION BY k ORDER BY id RANGE 3 PRECEDING); false"
      })
  void onlyEqualQueriesShareAnExchange(String other, boolean equal) {
    checkReuse("min(v) OVER (" + FRAME + ")", other, equal);
  }

  @Test
  void distinctIsPartOfAQuerysIdentity() {
    String distinct = "count(DISTINCT v) OVER (" + FRAME + ")";
    checkReuse(distinct, distinct, true);
    checkReuse(distinct, distinct.replace("DISTINCT", ""), false);
  }

  @Test
  void worksCachedAndInSubqueries() {
    String inner = select("min(v) OVER w x");
    String sql =
        """
        SELECT id, x, (SELECT sum(x) FROM (%1$s)) total,
               (SELECT max(y) FROM (SELECT n, max(n) OVER (ORDER BY n ROWS 2 PRECEDING) y
                                    FROM range(70) r(n)) WHERE n = c.id) correlated
        FROM cached c WHERE x IN (SELECT x FROM (%1$s) WHERE id < 60)"""
            .formatted(inner);
    SparkSession stock = Sessions.withoutSash();
    stock.sql(inner).createOrReplaceTempView("cached");
    List<Row> expected = Answers.of(stock.sql(sql));
    SparkSession spark = Sessions.flagsOn();
    Dataset<Row> cached = spark.sql(inner).cache();
    try {
      cached.createOrReplaceTempView("cached");
      Dataset<Row> query = spark.sql(sql);
      Answers.assertSame(Answers.of(query), expected, sql);
      assertThat(Plans.executed(query)).contains("InMemoryRelation", "SashWindow");
      assertThat(Plans.named("Window", query)).isEmpty();
    } finally {
      cached.unpersist();
    }
  }

  @Test
  void reportsItsMetrics() {
    Dataset<Row> query = Sessions.flagsOn().sql(select("min(v) OVER w"));
    query.collect();
    SparkPlan window = Plans.named("SashWindow", query).get(0);
    assertThat(Plans.metric(window, "numOutputRows")).isEqualTo(90);
    assertThat(Plans.metric(window, "numPartitions")).isEqualTo(3);
    assertThat(Plans.metric(window, "peakMemory")).isPositive();
    assertThat(Plans.metric(window, "spillSize")).isZero();
  }

  private static void checkReuse(String first, String second, boolean equal) {
    SparkSession spark =
        Sessions.with(Sessions.flagsOn(), Map.of("spark.sql.adaptive.enabled", "false"));
    Function<String, Dataset<Row>> side =
        call -> spark.sql("SELECT id, k, v, u, %s x%s DISTRIBUTE BY id".formatted(call, FROM));
    Dataset<Row> both = side.apply(first).union(side.apply(second));
    List<Row> apart = new ArrayList<>(side.apply(first).collectAsList());
    apart.addAll(side.apply(second).collectAsList());

    assertThat(both.collectAsList()).containsExactlyInAnyOrderElementsOf(apart);
    assertThat(Plans.named("SashWindow", both)).hasSize(equal ? 1 : 2);
  }

  /** A user's aggregate. */
  public static final class Longest extends Aggregator<String, Long, Long> {
    @Override
    public Long zero() {
      return 0L;
    }

    @Override
    public Long reduce(Long longest, String text) {
      return Math.max(longest, text.length());
    }

    @Override
    public Long merge(Long left, Long right) {
      return Math.max(left, right);
    }

    @Override
    public Long finish(Long longest) {
      return longest;
    }

    @Override
    public Encoder<Long> bufferEncoder() {
      return Encoders.LONG();
    }

    @Override
    public Encoder<Long> outputEncoder() {
      return Encoders.LONG();
    }
  }
}
