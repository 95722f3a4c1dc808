package dev.sash.over;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows whose keys are expressions, one on another as {@code withColumn} leaves them. */
class SharedKeysTest {
  private static final String PAYMENTS =
      "SELECT id, id % 7 card, id % 5 shop, timestamp_seconds(pmod(hash(id), 90) * 7200) ts,"
          + " named_struct('at', id DIV 9) meta, id / 7e0 d FROM range(0, 400, 1, 2)";

  private static final Map<String, String> FIXED_LAYOUT =
      Map.of(
          "spark.sql.adaptive.coalescePartitions.enabled",
          "false",
          "spark.sql.shuffle.partitions",
          "3",
          "spark.sql.sort.enableRadixSort",
          "false");

  private final SparkSession spark = Sessions.with(Sessions.withoutSash(), FIXED_LAYOUT);
  private final SparkSession sash = Sessions.with(Sessions.flagsOn(), FIXED_LAYOUT);

  @Test
  void thirtyTimeRangesAreOneWindow() {
    String[] columns =
        IntStream.rangeClosed(1, 30)
            .mapToObj(
                hours ->
                    "sum(id) OVER (PARTITION BY card ORDER BY bigint(ts) RANGE %d PRECEDING)"
                        .formatted(hours * 3600))
            .toArray(String[]::new);
    Dataset<Row> query = same(columns);
    assertThat(Plans.named("SashSort", query)).hasSize(1);
    assertThat(Plans.named("SashWindow", query)).hasSize(1);
  }

  @Test
  void tenWindowsForEachDayHaveOneShuffle() {
    String[] columns =
        IntStream.range(0, 10)
            .mapToObj(
                step ->
                    "lag(%s + 1) OVER (PARTITION BY card, to_date(ts) ORDER BY ts)"
                        .formatted(step == 0 ? "id" : "c" + (step - 1)))
            .toArray(String[]::new);
    Dataset<Row> query = same(columns);
    assertThat(Plans.named("SashExchange", query)).hasSize(1);
    assertThat(Plans.named("SashSort", query)).hasSize(1);
  }

  /** Each step is a value, or a window's keys, a slash and its order. Rows must lie as on Spark. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      to_date(ts)/shop; to_date(ts)/card                          | 1 | 2
      card/meta.at + 1; card/meta.at + 1                          | 1 | 1
      card/bigint(ts); ts; card/bigint(c1)                        | 1 | 1
      to_date(ts); card,to_date(ts)/ts; card,to_date(ts)/ts       | 1 | 1
      card,hour(ts)/id; spark_partition_id(); card,hour(ts)/id    | 1 | 1
      hour(ts)/id; hour(ts),card/id; hour(ts),card/id             | 2 | 2
      card,hour(ts)/id; hour(ts),card/id                          | 2 | 2
      hour(ts); c0/id; hour(ts)/id                                | 2 | 2
      card/(d + 0.1) + id * 1e15; card/d + (0.1 + id * 1e15)      | 1 | 2
      card/rand(1); card/rand(1)                                  | 1 | 2
      """)
  void keysAreSharedWhereNothingMoves(String steps, int shuffles, int sorts) {
    Dataset<Row> query =
        same(
            Arrays.stream(steps.split("; "))
                .map(
                    step ->
                        step.contains("/")
                            ? "lag(id) OVER (PARTITION BY %s)"
                                .formatted(step.replace("/", " ORDER BY "))
                            : step)
                .toArray(String[]::new));
    assertThat(Plans.named("SashExchange", query)).hasSize(shuffles);
    assertThat(Plans.named("SashSort", query)).hasSize(sorts);
  }

  @Test
  void aKeyThatMayFailIsNotEvaluatedOnMoreRows() {
    Dataset<Row> query =
        same(
            session ->
                with(
                    with(session.sql(PAYMENTS), "rank() OVER (PARTITION BY card ORDER BY shop + 1)")
                        .filter("c0 > 1"),
                    "rank() OVER (PARTITION BY card ORDER BY 12 DIV shop)",
                    "count(*) OVER (PARTITION BY card ORDER BY 12 DIV shop)"));
    assertThat(Plans.named("SashSort", query)).hasSize(2);
  }

  @Test
  void aKeyOfGroupsIsShared() {
    String groups =
        "SELECT min(id) id, card, shop, max(ts) ts, 1 a, 2 b FROM (%s) GROUP BY card, shop"
            .formatted(PAYMENTS);
    String window = "sum(id) OVER (PARTITION BY card + 1 ORDER BY bigint(ts) RANGE %d PRECEDING)";
    Dataset<Row> query =
        same(
            session ->
                with(session.sql(groups), window.formatted(9000), window.formatted(90000))
                    .orderBy("id"));
    assertThat(Plans.named("SashSort", query)).hasSize(1);
  }

  @Test
  void aTopAboveAndAKeyThatIsSelectedStay() {
    Dataset<Row> query =
        same(
            session ->
                with(
                        session.sql(PAYMENTS),
                        "lag(id) OVER (PARTITION BY hour(ts) ORDER BY id)",
                        "hour(ts)",
                        "row_number() OVER (PARTITION BY c1 ORDER BY id)")
                    .filter("c2 <= 2"));
    assertThat(Plans.named("SashTop", query)).isNotEmpty();
    assertThat(Plans.named("SashExchange", query)).hasSize(1);
  }

  @Test
  void windowsWithOtherKeysInBetweenAreOrdered() {
    String window = "count(*) OVER (PARTITION BY %s ORDER BY bigint(ts) RANGE %d PRECEDING)";
    Dataset<Row> query =
        same(
            session ->
                with(
                        session.sql(PAYMENTS),
                        window.formatted("card", 9000),
                        window.formatted("shop", 9000),
                        window.formatted("card", 90000),
                        window.formatted("shop", 90000))
                    .orderBy("id"));
    assertThat(Plans.named("SashExchange", query)).hasSize(2);
  }

  private Dataset<Row> same(String... columns) {
    return same(session -> with(session.sql(PAYMENTS), columns));
  }

  /** Checks the rows, in the order in which they come. */
  private Dataset<Row> same(Function<SparkSession, Dataset<Row>> job) {
    Dataset<Row> query = job.apply(sash);
    assertThat(query.collectAsList()).isEqualTo(job.apply(spark).collectAsList());
    return query;
  }

  /** The new columns are c0, c1 and so on. */
  private static Dataset<Row> with(Dataset<Row> input, String... columns) {
    Dataset<Row> rows = input;
    for (String column : columns) {
      rows = rows.withColumn("c" + (rows.columns().length - 6), functions.expr(column));
    }
    return rows;
  }
}
