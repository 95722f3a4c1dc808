package dev.sash.operator.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The operator alone against Spark's stable sort: the same bytes in the same order. */
@Tag("slow")
class SashSortTest {
  private static final int ROWS = 3000;
  private static final Map<String, String> COLUMNS = new LinkedHashMap<>();
  private static SparkSession spark;

  static {
    COLUMNS.put("flag", "h > 0");
    COLUMNS.put("tiny", "CAST(h % 128 AS TINYINT)");
    COLUMNS.put("small", "CAST(h % 5 * 8000 AS SMALLINT)");
    COLUMNS.put("few", "CAST(h % 3 AS INT)");
    COLUMNS.put("skewed", "IF(h % 2 = 0, 7, CAST(h % 500 AS INT))");
    COLUMNS.put("wide", "h");
    COLUMNS.put("edges", oneOf("-9223372036854775808L, 9223372036854775807L, 0, -1, 1, h % 50"));
    String specials =
        "'NaN', '-0.0', '0.0', 'Inf', '-Inf', '4.9E-324', '1.4E-45', string(h % 9 / 7)";
    COLUMNS.put("single", "float(" + oneOf(specials) + ")");
    COLUMNS.put("twice", "double(" + oneOf(specials) + ")");
    COLUMNS.put("money", "CAST(h % 40 / 8 AS DECIMAL(18, 3))");
    COLUMNS.put("huge", "CAST(h % 9 AS DECIMAL(38, 4)) * 100000000000000000000");
    COLUMNS.put("day", "date_from_unix_date(int(h % 30))");
    COLUMNS.put("instant", "timestamp_seconds(h % 100000 * 60)");
    COLUMNS.put("wall", "CAST(timestamp_micros(h % 20) AS TIMESTAMP_NTZ)");
    COLUMNS.put("months", "make_ym_interval(0, int(h % 9))");
    COLUMNS.put("elapsed", "make_dt_interval(0, int(h % 9))");
    COLUMNS.put(
        "word", oneOf("'', 'a', 'a\\0', 'A', 'é', '😀', 'ｚ', 'abcdefg', 'abcdefg\\0', 'abcdefgh'"));
    COLUMNS.put("prefixed", "repeat('ab', int(pmod(h, 23))) || string(h DIV 23 % 2)");
    COLUMNS.put("lengthy", "repeat('x', IF(h % 200 = 0, 70000, 40)) || string(h DIV 200 % 2)");
    COLUMNS.put(
        "bytes", "unhex(repeat(" + oneOf("'00', '7F', '80', 'FF'") + ", int(h DIV 4 % 16)))");
    COLUMNS.put("lowered", oneOf("'a', 'A', 'b', 'B', 'İ', 'i'") + " COLLATE UTF8_LCASE");
    COLUMNS.put("accented", oneOf("'e', 'É', 'é', 'f', 'Z'") + " COLLATE UNICODE_CI");
    COLUMNS.put("trimmed", oneOf("'a', 'a ', 'a  ', 'a!'") + " COLLATE UTF8_BINARY_RTRIM");
    COLUMNS.put(
        "shared", "repeat('ab', 2000) || string(h % 40) || repeat('c', int(h DIV 40 % 2) * 9)");
    COLUMNS.put("pair", "struct(h % 2, string(h % 3))");
    COLUMNS.put("list", "array_repeat(h % 2, int(pmod(h, 3)))");
  }

  private static String oneOf(String values) {
    return "array(%1$s)[int(pmod(h, size(array(%1$s))))]".formatted(values);
  }

  @BeforeAll
  static void createRows() {
    spark = Sessions.flagsOff();
    spark.conf().set("spark.sql.adaptive.enabled", false);
    // Spark's radix sort, which serves one numeric key, is not stable around nulls.
    spark.conf().set("spark.sql.sort.enableRadixSort", false);
    String columns =
        COLUMNS.keySet().stream()
            .map(
                name ->
                    "IF(hash(id, '%1$s') %% 9 = 0, NULL, %2$s) %1$s"
                        .formatted(
                            name,
                            COLUMNS
                                .get(name)
                                .replaceAll("\\bh\\b", "xxhash64(id, '" + name + "')")))
            .collect(Collectors.joining(", "));
    spark
        .sql("SELECT id, %s FROM range(0, %d, 1, 1)".formatted(columns, ROWS))
        .localCheckpoint()
        .createOrReplaceTempView("input");
  }

  @AfterAll
  static void dropRows() {
    spark.catalog().dropTempView("input");
  }

  /** Every column leads once in each direction, with random keys after it. */
  static Stream<String> orders() {
    Random random = new Random(6);
    List<String> orders = new ArrayList<>();
    for (String first : COLUMNS.keySet()) {
      for (String direction : List.of(" ASC", " DESC")) {
        List<String> others = new ArrayList<>(COLUMNS.keySet());
        Collections.shuffle(others, random);
        StringBuilder order = new StringBuilder(first + direction + nulls(random));
        for (String key : others.subList(0, random.nextInt(4))) {
          order.append(", " + key + (random.nextBoolean() ? " ASC" : " DESC") + nulls(random));
        }
        orders.add(order.toString());
      }
    }
    return orders.stream();
  }

  private static String nulls(Random random) {
    return random.nextBoolean() ? " NULLS FIRST" : " NULLS LAST";
  }

  @ParameterizedTest
  @MethodSource("orders")
  @ValueSource(
      strings = {"id, few", "id DESC", "few, id", "few + 1, upper(word) DESC, lowered, -tiny"})
  void ordersAsSparkDoes(String order) {
    SortExec sort = sparkSort("SELECT * FROM input SORT BY " + order);
    InternalRow[] expected = sort.executeCollect();
    assertThat(expected).hasSize(ROWS);

    SparkPlan inMemory = new SashSortExec(sort.sortOrder(), sort.child());
    assertSame(inMemory.executeCollect(), expected);
    assertThat(Plans.metric(inMemory, "peakMemory")).isPositive();
    assertThat(Plans.metric(inMemory, "spillSize")).isZero();

    SparkPlan spilling = new SashSortExec(sort.sortOrder(), sort.child());
    ForcedSpills.every(700, () -> assertSame(spilling.executeCollect(), expected));
    assertThat(Plans.metric(spilling, "spillSize")).isPositive();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 4096, 4097, 100_000})
  void sortsAnyNumberOfRows(int rows) {
    SortExec sort =
        sparkSort(
            "SELECT id, hash(id) %% 9 k, string(hash(id, 1) %% 999) v FROM range(0, %d, 1, 2)"
                    .formatted(rows + 4)
                + " WHERE id >= 4 SORT BY k, v DESC");
    InternalRow[] actual = new SashSortExec(sort.sortOrder(), sort.child()).executeCollect();
    assertThat(actual).hasSize(rows);
    assertSame(actual, sort.executeCollect());
  }

  /** Many batches, of which a large row ends one early. Ties must keep their order throughout. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "nullif(hash(id) % 700, 5)",
        "xxhash64(id % 9000) DESC",
        "string(hash(id) % 999), id % 2"
      })
  void staysStableWhenRowsOutgrowTheCache(String order) {
    SortExec sort =
        sparkSort(
            "SELECT id, repeat('x', IF(id = 250000, 600000, int(id % 20))) FROM range(0, 300000, 1, 1) SORT BY "
                + order);
    assertSame(
        new SashSortExec(sort.sortOrder(), sort.child()).executeCollect(), sort.executeCollect());
  }

  @Test
  void findsKeysBeyondTheFirstWordOfNullBits() {
    String padding = String.join(", ", Collections.nCopies(70, "tiny"));
    SortExec sort = sparkSort("SELECT " + padding + ", few, word FROM input SORT BY few, word");
    assertSame(
        new SashSortExec(sort.sortOrder(), sort.child()).executeCollect(), sort.executeCollect());
  }

  private static SortExec sparkSort(String query) {
    return (SortExec) Plans.named("Sort", spark.sql(query)).get(0);
  }

  private static void assertSame(InternalRow[] actual, InternalRow[] expected) {
    assertThat(Arrays.mismatch(actual, expected)).as("the first row that differs").isEqualTo(-1);
  }
}
