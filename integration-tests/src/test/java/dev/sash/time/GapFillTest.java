package dev.sash.time;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udaf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.testing.AggregateCalls;
import dev.sash.testing.CaseFile;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapGroupsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Aggregator;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GapFillTest {
  /** Around the night in which Berlin's clocks went back, and the end of a month. */
  private static final long FIRST = Instant.parse("2024-10-20T00:00:00Z").getEpochSecond();

  private static final long SPAN = Duration.ofDays(16).toSeconds();
  private static final long HOUR = 3600;

  private record Bounds(long start, long end) {}

  private final SparkSession spark = Sessions.flagsOn();

  @TestFactory
  Stream<DynamicTest> cases() {
    return CaseFile.tests("gap-fill.sql");
  }

  @TestFactory
  Stream<DynamicTest> forms() {
    return CaseFile.tests("fill-forms.sql");
  }

  @Test
  void aColumnKeepsItsFillThroughLaterStepsAndACache() {
    Dataset<Row> rows =
        spark
            .sql("SELECT * FROM VALUES ('a', 0), ('b', 2) t(k, s)")
            .withColumn("w", expr("window(s, '1 second', fill => true)"))
            .cache();
    try {
      assertThat(rows.collectAsList()).hasSize(2);
      Dataset<Row> counts = rows.groupBy("w").count().orderBy("w").select("count");
      assertThat(counts.collectAsList()).hasToString("[[1], [0], [1]]");
      assertThat(Plans.last(counts)).contains("InMemoryTableScan");
      assertThat(rows.select(col("w.end").as("at")).groupBy("at").count().count()).isEqualTo(3);
      assertThat(rows.groupBy("w").pivot("k").sum("s").orderBy("w").drop("w").collectAsList())
          .hasToString("[[0,null], [null,null], [null,2]]");
    } finally {
      rows.unpersist();
    }
  }

  @Test
  void aFunctionOfGroupsCannotTakeAFill() {
    Dataset<Row> rows = spark.sql("SELECT bigint(window(0, '1 second', fill => true).start) at");
    MapGroupsFunction<Long, Long, Long> key = (at, group) -> at;

    assertThatThrownBy(
            () ->
                rows.groupBy("at")
                    .as(Encoders.LONG(), Encoders.LONG())
                    .mapGroups(key, Encoders.LONG()))
        .hasMessageContaining("must be among the groups");
  }

  @Test
  void aPivotTakesTheCallAsItsGroup() {
    Dataset<Row> wide =
        spark
            .sql("SELECT * FROM VALUES ('a', 0), ('b', 2) t(k, s)")
            .groupBy(expr("window(s, '1 second', fill => true)").as("w"))
            .pivot("k")
            .count();

    assertThat(wide.orderBy("w").drop("w").collectAsList())
        .hasToString("[[1,null], [null,null], [null,1]]");
    assertThat(wide.as("a").join(wide.as("b"), "w").count()).isEqualTo(3);
  }

  /** The model takes the grid from a row in every hour, and the rules from the manual. */
  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "window(s, '7 hours', '7 hours', '2 hours'",
        "window(s, '25 hours', '10 hours'",
        "window(s, '1 day', timezone => 'Europe/Berlin'",
        "window(s, '3 days', '2 days', '2 hours', timezone => 'Europe/Berlin'",
        "window(s, '1 month', '1 day', origin => '2024-01-31'",
        "cumulate_window(s, '1 day', '6 hours', timezone => 'Europe/Berlin'",
      })
  void agreesWithAModel(String call) {
    Random random = new Random(call.hashCode());
    long from = FIRST + random.nextLong(-SPAN / 4, SPAN / 2);
    long to = from + random.nextLong(SPAN);
    long gap = (1 + random.nextInt(40)) * HOUR;
    spark
        .sql(
            "SELECT nullif(id %% 4, 0) k, %d + pmod(xxhash64(id, %d), %d) s FROM range(0, 13, 1, 2)"
                .formatted(FIRST, random.nextInt(), SPAN))
        .createOrReplaceTempView("events");
    spark
        .sql(
            "SELECT 0 k, id s FROM range(%d, %d, %d, 1)"
                .formatted(FIRST - 3 * SPAN, FIRST + 4 * SPAN, HOUR))
        .createOrReplaceTempView("hours");
    List<Bounds> grid =
        spark.sql(counts("hours", call) + " ORDER BY 2, 3").collectAsList().stream()
            .map(GapFillTest::bounds)
            .toList();
    Dataset<Row> plain = spark.sql(counts("events", call));
    List<Row> withRows = plain.collectAsList();
    assertThat(Plans.named("SashFill", plain)).isEmpty();

    int empty = 0;
    for (int given : List.of(0, 1, 2, 3, 4, 7)) {
      Long start = (given & 1) == 0 ? null : from;
      Long end = (given & 2) == 0 ? null : to;
      Long most = (given & 4) == 0 ? null : gap;
      String filled =
          call
              + ", fill => true"
              + (start == null ? "" : ", fill_from => " + start)
              + (end == null ? "" : ", fill_to => " + end)
              + (most == null ? "" : ", max_gap => '" + most + " seconds'");
      List<Row> expected = new ArrayList<>(withRows);
      for (Long key : Arrays.asList(null, 1L, 2L, 3L)) {
        List<Integer> full =
            withRows.stream()
                .filter(row -> Objects.equals(row.get(0), key))
                .map(row -> grid.indexOf(bounds(row)))
                .sorted()
                .toList();
        IntStream.range(0, grid.size())
            .filter(index -> isFilled(index, grid, full, start, end, most))
            .forEach(
                index ->
                    expected.add(
                        RowFactory.create(key, grid.get(index).start, grid.get(index).end, 0L)));
      }
      Dataset<Row> query = spark.sql(counts("events", filled));
      Results.assertSame(filled, query.collectAsList(), expected);
      assertThat(Plans.metric(Plans.named("SashFill", query).get(0), "numEmptyWindows"))
          .isEqualTo(expected.size() - withRows.size());
      if ((given == 3 || given == 7) && SparkVersion.isAtLeast("4.0")) {
        String correlated =
            "SELECT f.* FROM VALUES (0), (1) o(least), LATERAL (%s) f"
                .formatted(counts("events WHERE least = 0", filled));
        Results.assertSame(correlated, spark.sql(correlated).collectAsList(), expected);
      }
      empty += expected.size() - withRows.size();
    }
    assertThat(empty).isPositive();
  }

  private static boolean isFilled(
      int index, List<Bounds> grid, List<Integer> full, Long from, Long to, Long gap) {
    Bounds window = grid.get(index);
    if (full.contains(index)
        || (from != null && window.end <= from)
        || (to != null && window.start >= to)) {
      return false;
    }
    if (gap != null) {
      return full.stream()
          .anyMatch(other -> other < index && window.start < grid.get(other).end + gap);
    }
    return (from != null || index > full.get(0))
        && (to != null || index < full.get(full.size() - 1));
  }

  private static String counts(String view, String call) {
    return "SELECT k, bigint(window.start), bigint(window.end), count(*) FROM %s GROUP BY k, %s)"
        .formatted(view, call);
  }

  private static Bounds bounds(Row row) {
    return new Bounds(row.getLong(1), row.getLong(2));
  }

  /** But for one, which in Spark fails for no rows. */
  @Test
  void aTypedAggregatorHasItsValueForNoRows() {
    Dataset<Row> filled =
        spark
            .sql("SELECT id, timestamp_seconds(id) ts FROM range(1, 4, 2)")
            .groupBy(expr("window(ts, '1 second', fill => true)"))
            .agg(new SessionWindowTest.Total().toColumn().name("total"))
            .select("total");
    assertThat(filled.collectAsList())
        .extracting(row -> row.getLong(0))
        .containsExactlyInAnyOrder(1L, 0L, 3L);
  }

  @Test
  void everyAggregateInTheRegistryHasItsValueForNoRows() {
    AggregateCalls.register(spark);
    String select =
        "SELECT %s FROM %s WHERE id < 0"
            .formatted(
                AggregateCalls.all().stream()
                    // For no rows, these fail in Spark too.
                    .filter(call -> !call.name().matches("approx_top_k_combine|.*_intersection_.*"))
                    .map(AggregateCalls.Call::sql)
                    .collect(Collectors.joining(", ")),
                AggregateCalls.VIEW);
    Dataset<Row> filled =
        spark.sql(select + " GROUP BY window(id, '1 second', fill_from => 0, fill_to => 1)");
    Dataset<Row> whole = spark.sql(select);

    assertThat(filled.collectAsList()).isEqualTo(whole.collectAsList());
    assertThat(filled.schema()).isEqualTo(whole.schema());
    assertThat(Plans.named("SashFill", filled)).hasSize(1);
  }

  @Test
  void aUsersAggregateIsAskedOnlyWhenAWindowIsEmpty() {
    spark.udf().register("share", udaf(new Share(), Encoders.LONG()));
    String sql =
        "SELECT share(id) FROM range(0, 4, %d) GROUP BY window(id, '1 second', fill => true)";

    assertThat(spark.sql(sql.formatted(1)).collectAsList()).hasSize(4);
    assertThatThrownBy(() -> spark.sql(sql.formatted(2)).collectAsList())
        .hasStackTraceContaining("by zero");
  }

  @Test
  void filtersOnKeysAndPruningReachTheScan(@TempDir Path folder) {
    String table = folder.resolve("table").toString();
    spark.range(20).selectExpr("id % 2 k", "id s", "id unused").write().parquet(table);
    Dataset<Row> filled =
        spark
            .read()
            .parquet(table)
            .groupBy(col("k"), expr("window(s, '1 second', fill => true)"))
            .agg(expr("count(*) n"), expr("max(unused)"));
    Dataset<Row> query = filled.where("k = 1 AND n = 0").select("window");

    assertThat(query.collectAsList()).hasSize(9);
    assertThat(Plans.last(query)).contains("EqualTo(k,1)").doesNotContain("unused");
    assertThat(filled.as("a").join(filled.as("b"), "window").count()).isEqualTo(74);
  }

  @Test
  void twoRowsThatFillManyWindowsAreNotBroadcast() {
    Dataset<Row> query =
        spark.sql(
            """
            SELECT * FROM range(100000000) JOIN (
              SELECT bigint(window.start) id FROM VALUES (0), (9000000) t(s)
              GROUP BY window(s, '1 second', fill => true)) USING (id)""");

    assertThat(Plans.executed(query)).contains("SashFill").doesNotContain("Broadcast");
  }

  /** 100 divided by the number of rows. */
  static final class Share extends Aggregator<Long, Long, Long> {
    @Override
    public Long zero() {
      return 0L;
    }

    @Override
    public Long reduce(Long rows, Long value) {
      return rows + 1;
    }

    @Override
    public Long merge(Long left, Long right) {
      return left + right;
    }

    @Override
    public Long finish(Long rows) {
      return 100 / rows;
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
