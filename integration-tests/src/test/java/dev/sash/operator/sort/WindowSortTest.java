package dev.sash.operator.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sort in whole queries. ROWS frames over tied keys show the order of the ties. */
class WindowSortTest {
  /** One input partition, so that rows arrive from the shuffle in the same order every time. */
  private static final String ROWS =
      """
      SELECT id, hash(id) % 1000 v, nullif(hash(id, 1) % 6, 0) tied,
        IF(id % 2 = 0, 0, hash(id, 2) % 40) skewed, id * 7919 % 3000 pairs,
        'customer-' || nullif(hash(id, 3) % 9, 0) name,
        array(0D, -0D, double('NaN'), 1D, NULL)[pmod(hash(id, 4), 5)] ratio,
        array('a', 'A', 'b')[pmod(hash(id, 5), 3)] COLLATE UTF8_LCASE letter
      FROM range(0, 6000, 1, 1)""";

  private static String minimum(String window) {
    return "min(v) OVER (" + window + " ROWS BETWEEN 3 PRECEDING AND 1 FOLLOWING)";
  }

  private static String query(String window) {
    return "SELECT id, " + minimum(window) + " x FROM input";
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PARTITION BY skewed ORDER BY tied",
        "PARTITION BY pairs ORDER BY v DESC",
        "PARTITION BY name, tied ORDER BY ratio DESC NULLS FIRST",
        "PARTITION BY ratio ORDER BY letter, tied NULLS LAST",
        "PARTITION BY 1 ORDER BY name DESC",
        "ORDER BY name"
      })
  void givesSparksAnswer(String window) {
    List<String> expected = sparksAnswer(query(window));
    check(query(window), expected, 1, Map.of());
    check(query(window), expected, 1, Map.of("spark.sql.codegen.wholeStage", "false"));
    ForcedSpills.every(
        500,
        () -> {
          Dataset<Row> result = check(query(window), expected, 1, Map.of());
          assertThat(Plans.metric(Plans.named("SashSort", result).get(0), "spillSize"))
              .isPositive();
        });
  }

  @Test
  void servesStackedWindows() {
    String sql =
        "SELECT id, %s, %s, rank() OVER (PARTITION BY name ORDER BY tied) FROM input"
            .formatted(
                minimum("PARTITION BY name ORDER BY v, id"),
                minimum("PARTITION BY name ORDER BY tied, id DESC"));
    List<String> expected = sparksAnswer(sql);
    check(sql, expected, 2, Map.of());
    ForcedSpills.every(500, () -> check(sql, expected, 2, Map.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void aMergeJoinReliesOnItsOrder(String adaptive) {
    // The right side ends first, so the join also tells the sort to stop early.
    String sql =
        """
        SELECT /*+ MERGE(r) */ l.*, r.id
        FROM (SELECT id, skewed, %s x FROM (SELECT * FROM input DISTRIBUTE BY skewed)) l
        JOIN range(-30, 10) r ON l.skewed = int(r.id)"""
            .formatted(minimum("PARTITION BY skewed ORDER BY tied"));
    Map<String, String> settings = Map.of("spark.sql.adaptive.enabled", adaptive);
    List<String> expected = sparksAnswer(sql, settings);
    ForcedSpills.every(
        500,
        () -> {
          Dataset<Row> result = check(sql, expected, 1, settings);
          assertThat(Plans.named("SortMergeJoin", result)).hasSize(1);
          assertThat(Plans.named("Sort", result)).as("only the right side is sorted").hasSize(1);
        });
  }

  @Test
  void freesItsMemoryUnderALimit() {
    Dataset<Row> result =
        over(Sessions.flagsOn(), query("PARTITION BY skewed ORDER BY tied") + " LIMIT 3");
    assertThat(result.collectAsList()).hasSize(3);
    assertThat(Plans.named("SashSort", result)).hasSize(1);
  }

  @Test
  void sortedInputIsNotSortedAgain() {
    Dataset<Row> result =
        Sessions.flagsOn()
            .sql("SELECT min(-id) OVER (ORDER BY id ROWS 2 PRECEDING) FROM range(0, 9, 1, 1)");
    result.collect();
    assertThat(Plans.executed(result)).contains("SashWindow").doesNotContain("Sort");
  }

  @Test
  void theSettingSwitchesBack() {
    String sql = query("PARTITION BY skewed ORDER BY tied");
    Dataset<Row> result =
        check(sql, sparksAnswer(sql), 0, Map.of("spark.sash.windowSort.enabled", "false"));
    assertThat(Plans.named("SashWindow", result)).hasSize(1);
  }

  /** Spark's radix sort, which serves one numeric key, reorders ties around nulls. */
  @Test
  void keepsTheOrderOfTiesUnderOneNumericKey() {
    String sql = query("ORDER BY tied");
    check(sql, sparksAnswer(sql, Map.of("spark.sql.sort.enableRadixSort", "false")), 1, Map.of());
  }

  @Test
  void saysWhyACollatedFirstKeyStaysWithSpark() {
    SparkVersion.assumeAtLeast("4.0");
    String sql = query("PARTITION BY letter ORDER BY tied");
    assertThat(Plans.extended(check(sql, sparksAnswer(sql), 0, Map.of())))
        .containsPattern("Spark sorts for the window: .*letter.*UTF8_LCASE");
  }

  private static List<String> sparksAnswer(String sql) {
    return sparksAnswer(sql, Map.of());
  }

  private static List<String> sparksAnswer(String sql, Map<String, String> settings) {
    Dataset<Row> result = over(Sessions.with(Sessions.withoutSash(), settings), sql);
    List<String> rows = rows(result);
    assertThat(rows).hasSizeGreaterThan(1000);
    assertThat(Plans.executed(result)).doesNotContain("Sash");
    return rows;
  }

  private static Dataset<Row> check(
      String sql, List<String> expected, int sorts, Map<String, String> settings) {
    Dataset<Row> result = over(Sessions.with(Sessions.flagsOn(), settings), sql);
    assertThat(rows(result)).isEqualTo(expected);
    assertThat(Plans.named("SashSort", result)).hasSize(sorts);
    return result;
  }

  private static Dataset<Row> over(SparkSession spark, String sql) {
    spark.sql(ROWS).createOrReplaceTempView("input");
    return spark.sql(sql);
  }

  /** In the order in which the query gives them. */
  private static List<String> rows(Dataset<Row> result) {
    return result.collectAsList().stream().map(Row::toString).toList();
  }
}
