package dev.sash.over;

import static dev.sash.over.Tables.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A row whose offset comes from a column gets what that offset would give as a constant. */
@Tag("slow")
class VaryingFramesTest {
  /** An order key as SQL on k, and an offset of so many units, as a literal and from a column. */
  private record Key(String sql, String literal, String column) {}

  private static final List<Key> KEYS =
      List.of(
          new Key("k", "%s", "width"),
          new Key("IF(k % 17 = 0, double('NaN'), k / 2)", "%s.5D", "width + 0.5D"),
          new Key("CAST(k / 4 AS DECIMAL(7, 2))", "%s.25", "width + 0.25"),
          new Key("date_add(DATE'2024-01-01', k)", "%s", "width"),
          new Key(
              "timestamp_seconds(1711700000L + k * 3600L)",
              "INTERVAL %s HOURS",
              "width * INTERVAL 1 HOUR"),
          new Key(
              "date_add(DATE'2024-01-01', k * 9)",
              "INTERVAL %s MONTHS",
              "width * INTERVAL 1 MONTH"));

  private static final List<String> BOUNDS =
      List.of(
          "$ PRECEDING AND CURRENT ROW",
          "$ PRECEDING AND $ FOLLOWING",
          "UNBOUNDED PRECEDING AND $ PRECEDING",
          "$ FOLLOWING AND UNBOUNDED FOLLOWING");

  static LongStream seeds() {
    return LongStream.of(0, 1, 2, 3, 5, 6, 7, 8, 9, 11);
  }

  /** The seed says the unit and the key, so that each is run. */
  @ParameterizedTest
  @MethodSource("seeds")
  void eachRowHasTheConstantFrameOfItsOffset(long seed) {
    Random random = new Random(seed * 7919);
    String unit = List.of("ROWS", "RANGE", "GROUPS", "RANGE").get((int) seed % 4);
    boolean excludes = seed % 3 == 2;
    Key key = KEYS.get(unit.equals("RANGE") ? (int) seed / 2 : 0);
    List<Integer> widths = List.of(random.nextInt(3), 9 + random.nextInt(30), 300);
    String window =
        "%s ORDER BY ord %s %s BETWEEN %s%s"
            .formatted(
                pick(random, List.of("", "PARTITION BY p")),
                pick(random, List.of("", "DESC", "NULLS LAST")),
                unit,
                pick(random, BOUNDS),
                excludes
                    ? " EXCLUDE " + pick(random, List.of("CURRENT ROW", "GROUP", "TIES"))
                    : "");
    String any = pick(random, Tables.ORDERABLE);
    List<String> exact =
        List.of(
            "count(%s)".formatted(any),
            "min(%s)".formatted(any),
            "max(dbl)",
            "max_by(id, whole)",
            "first(str, true)",
            "last(id)",
            "nth_value(m, 3) IGNORE NULLS",
            "sum(%s)".formatted(pick(random, Tables.EXACT_NUMBERS)),
            "avg(huge)",
            "bit_xor(big)",
            "percentile(whole, array(0.3, 1))",
            "percentile(%s, 0.45)".formatted(pick(random, List.of("huge", "cents", "months"))),
            "mode(m % 1)",
            "count(DISTINCT small)");
    // Spark lacks these, whose constant frames GroupsAndExcludeTest checks.
    boolean onSpark = !excludes && !unit.equals("GROUPS");
    List<String> near =
        new ArrayList<>(List.of("sum(dbl)", "stddev(dbl)", "covar_pop(other, whole)"));
    if (!onSpark) {
      near.addAll(List.of("ewma(whole, alpha => 0.1)", "ewm_stddev(m, span => 9)"));
    }
    String source =
        "(SELECT *, %s ord, element_at(array(%s), pmod(hash(id), 3) + 1) width FROM t)"
            .formatted(key.sql(), widths.toString().replaceAll("[\\[\\]]", ""));
    UnaryOperator<String> framed =
        width -> " OVER (%s)".formatted(window.replace("$", key.literal().formatted(width)));

    String varying =
        query(
            exact,
            near,
            call -> call + " OVER (%s)".formatted(window.replace("$", key.column())),
            source);
    String constant =
        query(
            exact,
            near,
            call ->
                byWidth(
                    widths,
                    width ->
                        onSpark && call.contains("DISTINCT")
                            ? "bigint(size(collect_set(small)%s))".formatted(framed.apply(width))
                            : call + framed.apply(width)),
            source);
    compare(random, varying, constant, onSpark ? Sessions.withoutSash() : Sessions.flagsOn());
  }

  @ParameterizedTest
  @MethodSource("fewSeeds")
  void eachRowHasTheNeighbourAtItsOffset(long seed) {
    Random random = new Random(seed);
    List<Integer> widths = List.of(1, 2, 30, 600);
    String over = " OVER (PARTITION BY p ORDER BY k, id)";
    List<String> calls =
        List.of(
            "lag(str, $)" + over,
            "lag(whole, $ - 2, id)" + over,
            "lead(arr, $ - 1) IGNORE NULLS" + over,
            "lag(dbl, $, 0D) IGNORE NULLS" + over,
            "nth_value(rec, $)" + over,
            "nth_value(m, $) IGNORE NULLS" + over.replace(")", " ROWS 70 PRECEDING)"));
    String source = "(SELECT *, element_at(array(1, 2, 30, 600), id % 4 + 1) width FROM t)";
    compare(
        random,
        query(calls, List.of(), call -> call.replace("$", "width"), source),
        query(calls, List.of(), call -> byWidth(widths, width -> call.replace("$", width)), source),
        Sessions.withoutSash());
  }

  static LongStream fewSeeds() {
    return new Random(25).longs(3);
  }

  /** Frames are not evaluated in the order of their rows, but a LIMIT must not be able to tell. */
  @Test
  void aFailureWaitsForItsRow() {
    String sql =
        """
        SELECT int(id), modular_product(IF(id IN (296, 400), 9223372036854775807, id + 2))
          OVER (ORDER BY id ROWS (20 + id * 97 % 251) PRECEDING)
        FROM range(0, 1000, 1, 1)\
        """;
    SparkSession spark = ModularProduct.register(Sessions.flagsOn(), true);
    spark.conf().set("spark.sql.ansi.enabled", true);
    Dataset<Row> query = spark.sql(sql);

    Dataset<Row> before = query.limit(296);
    assertThat(before.collectAsList())
        .hasSize(296)
        .allSatisfy(
            row -> {
              int id = row.getInt(0);
              long product =
                  LongStream.rangeClosed(Math.max(0, id - 20 - id * 97 % 251), id)
                      .reduce(1, (sofar, each) -> sofar * (each + 2) % 1_000_003);
              assertThat(row.getLong(1)).isEqualTo(product);
            });
    assertThat(Plans.last(before)).contains("segment tree");
    assertThatThrownBy(() -> query.limit(297).collectAsList()).hasMessageContaining("overflow");
  }

  private static void compare(
      Random random, String varying, String constant, SparkSession baseline) {
    List<Row> rows = Tables.rows(random);
    SparkSession spark = Sessions.flagsOn();
    if (random.nextBoolean()) {
      spark.conf().set("spark.sql.windowExec.buffer.spill.threshold", 100);
    }
    String zone = pick(random, List.of("UTC", "Europe/Berlin"));
    for (SparkSession session : List.of(spark, baseline)) {
      session.conf().set("spark.sql.session.timeZone", zone);
      Sessions.with(session, Sessions.STABLE_SORT);
      Tables.register(session, rows);
    }
    Dataset<Row> query = spark.sql(varying);
    Answers.assertSame(Answers.of(query), Answers.of(baseline.sql(constant)), varying);
    assertThat(Plans.last(query)).contains("SashWindow");
    assertThat(Plans.named("Window", query)).isEmpty();
  }

  private static String byWidth(List<Integer> widths, UnaryOperator<String> call) {
    return widths.stream()
        .map(width -> " WHEN %d THEN %s".formatted(width, call.apply(width.toString())))
        .collect(Collectors.joining("", "CASE width", " END"));
  }

  private static String query(
      List<String> exact, List<String> near, UnaryOperator<String> column, String source) {
    List<String> columns = new ArrayList<>(exact.stream().map(column).toList());
    IntStream.range(0, near.size())
        .forEach(index -> columns.add(column.apply(near.get(index)) + " near" + index));
    return "SELECT id, %s FROM %s".formatted(String.join(", ", columns), source);
  }
}
