package dev.sash.over;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever stands around a window sees the rows as Spark lays them out, and so does the user. */
class LayoutTest {
  /** Key 0 has nine rows in ten, and t has ties. */
  private static final String ROWS =
      "SELECT id, IF(id % 10 > 0, 0, id % 70) k, id % 7 j, hash(id) v, id % 97 t FROM range(0, 6000, 1, 3)";

  /** Each gives the rows a column x, and has its operator in Sash's plan if nothing can tell. */
  enum Shape {
    GLOBAL("SashSpread", "SELECT *, sum(v) OVER (ORDER BY t DESC, v) x FROM t"),
    HOT_KEY("SashSpread", "SELECT *, sum(v) OVER (PARTITION BY k ORDER BY t DESC, v) x FROM t"),
    TOTAL("SashTotals", "SELECT *, sum(v) OVER (PARTITION BY k) x FROM t"),
    GLOBAL_TOTAL("SashTotals", "SELECT *, sum(v) OVER () x FROM t"),
    TOP(
        "SashTop",
        "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY t DESC) x FROM t) WHERE x < 90"),
    SHARED(
        "SashWindow",
        """
        SELECT *, sum(v) OVER (PARTITION BY k, j ORDER BY t) + sum(v) OVER (PARTITION BY j ORDER BY v)
          + sum(v) OVER (PARTITION BY k ORDER BY id) x FROM t""");

    final String operator;
    final String sql;

    Shape(String operator, String sql) {
      this.operator = operator;
      this.sql = sql;
    }
  }

  private final SparkSession spark = session(Sessions.withoutSash());
  private final SparkSession sash = session(Sessions.flagsOn());

  @ParameterizedTest
  @EnumSource
  void readersThatCanTellGetSparksLayout(Shape shape) {
    for (String reader :
        List.of(
            "SELECT id, x, rand(7), monotonically_increasing_id() FROM w",
            "SELECT id, x FROM w TABLESAMPLE (10 PERCENT) REPEATABLE (3)",
            "SELECT id, x FROM w WHERE v > x % 9 LIMIT 50",
            "SELECT collect_list(id), max(x) FROM w",
            "SELECT id, x FROM w SORT BY j",
            "SELECT id, spark_partition_id(), x FROM (SELECT * FROM w DISTRIBUTE BY k)",
            "SELECT id, x, lag(id) OVER (PARTITION BY k, j ORDER BY t) FROM w")) {
      Dataset<Row> query =
          same(session -> session.sql("WITH w AS (%s) %s".formatted(shape.sql, reader)));
      assertThat(Plans.last(query)).as(reader).contains("Sash");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFunctionOfPartitionsSeesSparksPartitions(Shape shape) {
    MapPartitionsFunction<Row, String> whole =
        rows -> List.of(IteratorUtils.toList(rows).toString()).iterator();
    Dataset<Row> query =
        same(
            session ->
                session
                    .sql(shape.sql)
                    .repartition(functions.col("k"))
                    .mapPartitions(whole, Encoders.STRING())
                    .toDF());
    assertThat(Plans.last(query)).contains("Sash");
  }

  @ParameterizedTest
  @EnumSource(names = {"GLOBAL", "HOT_KEY", "TOP", "SHARED"})
  void theEndOfAQueryKeepsSparksOrder(Shape shape) {
    assertThat(Plans.named(shape.operator, same(session -> session.sql(shape.sql)))).isNotEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void readersThatCannotTellLeaveSashFree(Shape shape) {
    for (String reader :
        List.of(
            "SELECT j, sum(x), max(id) FROM w GROUP BY j ORDER BY j",
            "SELECT id, x FROM w ORDER BY -id LIMIT 5")) {
      Dataset<Row> query =
          same(session -> session.sql("WITH w AS (%s) %s".formatted(shape.sql, reader)));
      assertThat(Plans.named(shape.operator, query)).as(Plans.extended(query)).isNotEmpty();
    }
  }

  @Test
  void theReasonNamesTheReader() {
    Dataset<Row> query = sash.sql(Shape.GLOBAL.sql).selectExpr("collect_list(x)");
    assertThat(Plans.extended(query))
        .contains("not spread over tasks: collect_list above it can tell");
  }

  @Test
  void aLimitGetsTheRangesInOnePartition() {
    Dataset<Row> query = sash.sql(Shape.GLOBAL.sql).limit(2000);
    List<Row> expected = spark.sql(Shape.GLOBAL.sql).limit(2000).collectAsList();
    assertThat(IteratorUtils.toList(query.toLocalIterator())).isEqualTo(expected);
    SparkPlan spread = Plans.named("SashSpread", query).get(0);
    assertThat(Plans.metric(spread, "numRanges")).isEqualTo(4);
    assertThat(spread.execute().getNumPartitions()).isEqualTo(1);
  }

  @Test
  void aWindowAboveTakesTheRangesInOrderOrKeepsTheOneTask() {
    String above =
        "SELECT id, %s OVER (ORDER BY j ROWS 2 PRECEDING) FROM (" + Shape.GLOBAL.sql + ")";
    Dataset<Row> spread = same(session -> session.sql(above.formatted("sum(x)")));
    assertThat(Plans.named("SashSpread", spread)).hasSize(2);
    Dataset<Row> single =
        same(
            session ->
                session.sql(
                    above
                            .formatted("percentile(x, 0.5)")
                            .replace("2 PRECEDING", "UNBOUNDED PRECEDING")
                        + " WHERE v % 20 = 0"));
    assertThat(Plans.named("SashSpread", single)).isEmpty();
    assertThat(Plans.extended(single)).contains("a window above it runs in one task");
  }

  @Test
  void filesInFoldersAreWrittenFromRangesInOrder(@TempDir Path folder) {
    List<List<Row>> written = new ArrayList<>();
    for (SparkSession session : List.of(spark, sash)) {
      Path files = folder.resolve("t" + written.size());
      session.sql(Shape.GLOBAL.sql).write().partitionBy("j").parquet(files.toString());
      String[] parts = spark.read().parquet(files.resolve("j=3").toString()).inputFiles();
      assertThat(parts).hasSize(session == spark ? 1 : 4);
      written.add(
          Arrays.stream(parts)
              .sorted()
              .flatMap(part -> spark.read().parquet(part).collectAsList().stream())
              .toList());
    }
    assertThat(written.get(1)).isEqualTo(written.get(0));
  }

  @Test
  void windowsShareAShuffleAtTheEndOfAQueryIfTheyLeaveTheSameLayout() {
    Dataset<Row> query =
        same(
            session ->
                session
                    .sql("SELECT * FROM t")
                    .selectExpr("*", "sum(v) OVER (PARTITION BY k ORDER BY id) a")
                    .selectExpr("*", "sum(v) OVER (PARTITION BY j ORDER BY id) b")
                    .selectExpr("*", "lag(v) OVER (PARTITION BY k ORDER BY v) c"),
            "spark.sash.spread.enabled");
    assertThat(Plans.named("SashExchange", query)).hasSize(2);
  }

  @Test
  void tiesFollowASortedBucketedTableBesideAnotherWindow(@TempDir Path folder) {
    spark
        .table("t")
        .coalesce(1)
        .write()
        .bucketBy(2, "k")
        .sortBy("k", "v")
        .option("path", folder.toString())
        .saveAsTable("layout_buckets");
    try {
      for (String call :
          List.of(
              "first(id) OVER (PARTITION BY k)", "row_number() OVER (PARTITION BY k ORDER BY j)")) {
        String sql =
            """
            SELECT id, %s, rank() OVER (PARTITION BY k ORDER BY t), rank() OVER (PARTITION BY k ORDER BY j, t)
            FROM layout_buckets ORDER BY id"""
                .formatted(call);
        assertThat(Plans.named("SashWindow", same(session -> session.sql(sql)))).isNotEmpty();
      }
    } finally {
      spark.sql("DROP TABLE layout_buckets");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "sum(v) OVER (PARTITION BY j ORDER BY id)"})
  void twoReferencesNumberTiesAlikeThoughOneReadsAnotherWindow(String before) {
    Dataset<Row> query =
        sash.sql(
            """
            WITH w AS (SELECT id, %s s, row_number() OVER (PARTITION BY k ORDER BY j) n,
              rank() OVER (PARTITION BY k ORDER BY j, t) r FROM t)
            SELECT count_if(a.n <> b.n), max(a.r + a.s + b.s) FROM w a JOIN w b USING (id)"""
                .formatted(before));
    assertThat(query.collectAsList().get(0).getLong(0)).isZero();
    assertThat(Plans.named("SashWindow", query)).isNotEmpty();
  }

  @Test
  void theFirstWindowNumbersTiesInTheOrderOfTheInput() {
    String sql = "SELECT id, row_number() OVER (PARTITION BY k ORDER BY j), %s FROM t ORDER BY id";
    same(session -> session.sql(sql.formatted("rank() OVER (PARTITION BY k ORDER BY j, t)")));
    String others =
        "rank() OVER (PARTITION BY j ORDER BY t), rank() OVER (PARTITION BY k ORDER BY t)";
    Dataset<Row> query =
        same(session -> session.sql(sql.formatted(others)), "spark.sash.spread.enabled");
    assertThat(Plans.named("SashExchange", query)).hasSize(2);
  }

  /** Spark does not shuffle above the top-N, since its input has the partitioning already. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT *, k twin FROM (SELECT * FROM t DISTRIBUTE BY k) | SELECT id, monotonically_increasing_id() FROM (SELECT * FROM w DISTRIBUTE BY twin)
          SELECT /*+ SHUFFLE_HASH(r) */ t.*, r.id twin FROM t JOIN range(70) r ON k = r.id | SELECT id, twin, monotonically_increasing_id() FROM (SELECT DISTINCT twin, id FROM w)
          SELECT id, -id % 11 k, id % 7 j, id % 97 t FROM (SELECT explode(sequence(0, max(id))) id FROM t) | SELECT id, lag(id) OVER (PARTITION BY j ORDER BY 1) FROM w
          SELECT * FROM gathered | SELECT id, lag(id) OVER (PARTITION BY j ORDER BY 1) FROM w
          SELECT * FROM t | SELECT DISTINCT k, id FROM w
          """)
  void aTopNIsSortedForReadersThatNeedNoShuffle(String input, String reader) {
    String sql =
        """
        WITH w AS (SELECT * FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY t DIV 50) x FROM (%s)) WHERE x = 1)
        %s"""
            .formatted(input, reader);
    Dataset<Row> query =
        same(
            session -> {
              session.table("t").repartition(1).cache().createOrReplaceTempView("gathered");
              return session.sql(sql);
            });
    sash.catalog().clearCache();
    assertThat(Plans.named("SashTop", query)).isNotEmpty();
  }

  @Test
  void aLargeTopNGetsTheRowsOfAWindowFromOneTask() {
    String sql =
        "SELECT * FROM (SELECT x, row_number() OVER (ORDER BY j) n FROM (%s)) WHERE n < 1500";
    Dataset<Row> query = same(session -> session.sql(sql.formatted(Shape.GLOBAL.sql)));
    assertThat(Plans.named("SashTop", query)).isNotEmpty();
    assertThat(Plans.named("SashSpread", query)).isEmpty();
  }

  /** Checks the rows, in the order in which they come. */
  private Dataset<Row> same(Function<SparkSession, Dataset<Row>> job, String... flagsOff) {
    Arrays.stream(flagsOff).forEach(flag -> sash.conf().set(flag, false));
    Dataset<Row> query = job.apply(sash);
    Answers.assertSame(query.collectAsList(), job.apply(spark).collectAsList(), Plans.last(query));
    return query;
  }

  /** Coalescing goes by the size of a shuffle, and Spark's radix sort reorders ties. */
  private static SparkSession session(SparkSession session) {
    session.sql(ROWS).createOrReplaceTempView("t");
    return Sessions.with(
        session,
        Map.of(
            "spark.sash.spread.minRows", "1",
            "spark.sql.shuffle.partitions", "4",
            "spark.sql.adaptive.coalescePartitions.enabled", "false",
            "spark.sql.sort.enableRadixSort", "false"));
  }
}
