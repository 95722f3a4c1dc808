package dev.sash.over;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Windows with no keys and one order, which are cut and shuffled once. */
class StackTest {
  private static final String SPREAD = "SashSpread";

  private static final String NUMBERS =
      "SELECT int(id) id, %s k, IF(id %% 5 < 2, NULL, bigint(pmod(hash(id), 50))) c0 FROM range(0, 300, 1, 3)";

  /** Each reads an earlier column, $, in the window's order, #. */
  private static final List<String> CALLS =
      List.of(
          "lag($) OVER (#)",
          "lead($ + 1, 7) OVER (#)",
          "lag($, 45) OVER (#)",
          "lag(nullif($ % 4, 1)) IGNORE NULLS OVER (#)",
          "sum($ % 9) OVER (#)",
          "sum($ % 9) OVER (# ROWS UNBOUNDED PRECEDING)",
          "sum($ % 9) OVER (# ROWS BETWEEN 3 PRECEDING AND 2 FOLLOWING)",
          "count($) OVER (# ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING)",
          "max($) OVER (# RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING)",
          "last($, true) OVER (#)",
          "nth_value($, 70) OVER (# ROWS UNBOUNDED PRECEDING)",
          "$ + row_number() OVER (#)",
          "$ + rank() OVER (#)",
          "$ + dense_rank() OVER (#)",
          "$ + ntile(7) OVER (#)",
          "$ - max($) OVER ()");

  private final SparkSession spark =
      Sessions.with(Sessions.withoutSash(), Map.of("spark.sql.sort.enableRadixSort", "false"));
  private final SparkSession sash =
      Sessions.with(
          Sessions.flagsOn(),
          Map.of("spark.sash.spread.minRows", "1", "spark.sql.shuffle.partitions", "6"));

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("sash.stack.seeds", 12));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("seeds")
  void anyStackGivesSparksRowsInSparksOrder(int seed) {
    Random random = new Random(seed * 7919L + 1);
    List<String> keys =
        List.of("id * 7 % 300", "id * 7 % 300 DIV 4", "IF(id % 3 > 0, 77, nullif(id, 9))");
    sash.conf().set("spark.sash.spread.minRows", seed % 2 == 0 ? 1 : 200);
    String order = List.of("k", "k DESC", "k + 1").get(random.nextInt(3));
    List<String> calls = new ArrayList<>(List.of("lag(c0) OVER (#)"));
    for (int step = 1; step < 6; step++) {
      int read = random.nextInt(4) > 0 ? step : random.nextInt(step);
      calls.add(CALLS.get(random.nextInt(CALLS.size())).replace("$", "c" + read));
    }
    calls.set(0, CALLS.get(seed % (CALLS.size() - 1)));
    Dataset<Row> query = same(stack(NUMBERS.formatted(keys.get(seed % 3)), order, calls));
    assertThat(ranges(query)).isGreaterThan(1);
  }

  @Test
  void eightLagsOfOneAnotherShareOneSmallHalo() {
    Dataset<Row> query =
        same(
            stack(
                "SELECT id c0, -id k FROM range(0, 24000, 1, 2)",
                "k",
                Collections.nCopies(8, "lag($ + 1) OVER (#)")));
    assertThat(ranges(query)).isEqualTo(6);
    assertThat(Plans.metric(Plans.named(SPREAD, query).get(0), "numHaloRows"))
        .isBetween(40L, 1200L);
    assertThat(Plans.named("SashExchange", query)).isEmpty();
  }

  @Test
  void islandsInFilesAreWrittenByFewerTasksThanRanges(@TempDir Path folder) {
    String files = folder.resolve("t").toString();
    spark.sql(NUMBERS.formatted("id * 7 % 300")).write().parquet(files);
    sash.conf().set("spark.sash.spread.minRows", 200);
    String sql =
        stack(
            "SELECT * FROM parquet.`%s`".formatted(files),
            "k",
            List.of("lag($) OVER (#)", "sum(int($ > c0)) OVER (#)"));
    Dataset<Row> query = same(sql);
    assertThat(ranges(query)).isEqualTo(6);
    assertThat(Plans.named(SPREAD, query).get(0).execute().getNumPartitions()).isBetween(2, 5);
    same(sql + " LIMIT 70");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      sum($ / 4e0) OVER (#)       | lag($) OVER (#)
      lag($) OVER (#)             | lag(repeat('x', int($))) OVER (#)
      lag($) OVER (#)             | lag($) OVER (ORDER BY k DESC)
      """)
  void roundedOrLongValuesAndOtherOrdersAreCutAgain(String lower, String upper) {
    assertThat(
            Plans.named(SPREAD, same(stack(NUMBERS.formatted("-id"), "k", List.of(lower, upper)))))
        .hasSize(2);
  }

  @Test
  void tiesInNoFixedOrderStayInOneTask() {
    sash.conf().set("spark.sql.adaptive.coalescePartitions.enabled", false);
    String input =
        "SELECT id c0, id DIV 50 k FROM (SELECT * FROM range(0, 300, 1, 3) DISTRIBUTE BY id % 7)";
    Dataset<Row> query =
        sash.sql(stack(input, "k", List.of("row_number() OVER (#)", "sum($ * c0) OVER (#)")));
    assertThat(query.collectAsList()).hasSize(300);
    assertThat(Plans.extended(query)).contains("in no fixed order");
  }

  @Test
  void anOverflowAboveIsSparks() {
    String sql =
        stack(
            NUMBERS.formatted("id"),
            "k",
            List.of("lag(id) OVER (#)", "sum($ * 1000000000000000L) OVER (#)"));
    assertThatThrownBy(() -> sash.sql(sql).collectAsList()).hasMessageContaining("OVERFLOW");
    List.of(spark, sash).forEach(session -> session.conf().set("spark.sql.ansi.enabled", false));
    assertThat(Plans.extended(same(sql))).contains("may overflow");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          IF(c1 <> 0, ratio, 0) + step * step | 2
          IF(c1 <> 0, 1, 0) + step * step     | 1
          """)
  void aValueThatOnlyABranchReadsFailsNowhereElse(String value, int cuts) {
    String lagged = stack(NUMBERS.formatted("-id"), "k", List.of("lag(id % 4) OVER (#)"));
    String values =
        "SELECT k, %s c0 FROM (SELECT k, c1, id DIV c1 ratio, id - c1 step FROM (%s))"
            .formatted(value, lagged);
    assertThat(Plans.named(SPREAD, same(stack(values, "k", List.of("sum($) OVER (#)")))))
        .hasSize(cuts);
  }

  @Test
  void aTaskKeepsNoMemoryForTheRangesThatItHasFinished() {
    sash.conf().set("spark.sash.spread.minRows", 200);
    Dataset<Row> query =
        same(stack(NUMBERS.formatted("-id"), "k", List.of("lead($) OVER (#)", "lag($) OVER (#)")));
    List<Long> held =
        Plans.named(SPREAD, query)
            .get(0)
            .execute()
            .toJavaRDD()
            .mapPartitions(
                rows -> {
                  rows.forEachRemaining(row -> {});
                  return List.of(
                          TaskContext.get().taskMemoryManager().getMemoryConsumptionForThisTask())
                      .iterator();
                })
            .collect();
    assertThat(held).hasSizeLessThan((int) ranges(query)).containsOnly(0L);
  }

  @Test
  void twoReferencesShareAShuffleAboveTheStackOnlyIfTheyAreEqual() {
    sash.conf().set("spark.sql.adaptive.enabled", false);
    String grouped = "SELECT c2, count(*) FROM (%s) GROUP BY c2";
    List<String> sides =
        Stream.of("$ + 1", "$ + 1", "$ + 2")
            .map(
                value ->
                    stack(
                        NUMBERS.formatted("-id"),
                        "k",
                        List.of("lag($) OVER (#)", "lag(%s) OVER (#)".formatted(value))))
            .map(grouped::formatted)
            .toList();
    Dataset<Row> query = same(String.join(" UNION ALL ", sides) + " ORDER BY 1, 2");
    assertThat(Plans.named("ReusedExchange", query)).hasSize(1);
  }

  /** Each call adds a column, c1 and so on, and its $ is the one before. */
  private static String stack(String input, String order, List<String> calls) {
    String sql = input;
    for (int step = 0; step < calls.size(); step++) {
      String call = calls.get(step).replace("$", "c" + step).replace("#", "ORDER BY " + order);
      sql = "SELECT *, %s c%d FROM (%s)".formatted(call, step + 1, sql);
    }
    return sql;
  }

  private Dataset<Row> same(String sql) {
    Dataset<Row> query = sash.sql(sql);
    Answers.assertSame(query.collectAsList(), spark.sql(sql).collectAsList(), sql);
    return query;
  }

  private static long ranges(Dataset<Row> query) {
    assertThat(Plans.named(SPREAD, query)).as(Plans.extended(query)).hasSize(1);
    return Plans.metric(Plans.named(SPREAD, query).get(0), "numRanges");
  }
}
