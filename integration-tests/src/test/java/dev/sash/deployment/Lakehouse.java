package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.RanPlans;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** An application that uses Sash on tables of the format that it is given: delta or iceberg. */
public final class Lakehouse {
  private final SparkSession spark = SparkSession.builder().getOrCreate();
  private final String format;
  private final boolean iceberg;
  private final String table;

  private Lakehouse(String format) {
    this.format = format;
    this.iceberg = format.equals("iceberg");
    this.table = iceberg ? "lake.db.t" : "t";
  }

  public static void main(String[] arguments) throws Exception {
    Lakehouse lakehouse = new Lakehouse(arguments[0]);
    lakehouse.compact();
    lakehouse.mergeTheLatestRows();
    lakehouse.mergeWhatOnlySashAccepts();
    lakehouse.travelInTime();
    lakehouse.bindParameters();
    lakehouse.packBatchesOfTheScan();
    lakehouse.streamIntoATable();
    System.out.println("Checked " + lakehouse.format);
    lakehouse.spark.stop();
  }

  private void compact() {
    spark.sql("CREATE TABLE %s (id BIGINT, n DOUBLE) USING %s".formatted(table, format));
    spark.sql("INSERT INTO " + table + " VALUES (2, 0)");
    spark.sql("INSERT INTO " + table + " VALUES (1, 0)");
    if (iceberg) {
      spark.sql(
          """
          CALL lake.system.rewrite_data_files(table => 'db.t', strategy => 'sort',
            sort_order => 'id', options => map('rewrite-all', 'true'))""");
      assertThat(rows("SELECT record_count FROM lake.db.t.files")).containsExactly("2");
    } else {
      spark.sql("OPTIMIZE t ZORDER BY (id)");
      assertThat(spark.table(table).inputFiles()).hasSize(1);
    }
    assertThat(rows("SELECT id FROM " + table + " ORDER BY id")).containsExactly("1", "2");
  }

  private void mergeTheLatestRows() {
    String latest =
        """
        SELECT id, n FROM (
          SELECT id % 2 + 1 id, id n, row_number() OVER (PARTITION BY id % 2 ORDER BY id DESC) place FROM range(100))
        WHERE place = 1""";
    spark.sparkContext().addSparkListener(new RanPlans());
    assertThat(merged(latest)).containsExactly("1|98.0", "2|99.0");
    assertThat(RanPlans.takeOperators()).anyMatch(operator -> operator.startsWith("SashTop"));
  }

  private void mergeWhatOnlySashAccepts() {
    spark.sql(
        "CREATE TEMPORARY WINDOW FUNCTION counted AS 'dev.sash.examples.CountWindowFunction'");
    assertThat(
            merged(
                "SELECT min(id) id, sum(id) n FROM (SELECT id, timestamp_seconds(id) ts FROM range(1, 9)) GROUP BY counted(4)"))
        .containsExactly("1|10.0", "2|99.0", "5|26.0");
    assertThat(merged("SELECT id, count(DISTINCT id) OVER (ORDER BY id) n FROM range(3)"))
        .containsExactly("0|1.0", "1|2.0", "2|3.0", "5|26.0");
    assertThat(
            merged("SELECT id, median(id) OVER (ORDER BY id GROUPS 1 PRECEDING) n FROM range(3)"))
        .containsExactly("0|0.0", "1|0.5", "2|1.5", "5|26.0");
  }

  private void travelInTime() {
    String first =
        iceberg
            ? rows("SELECT snapshot_id FROM lake.db.t.history ORDER BY made_current_at").get(1)
            : "2";
    assertThat(
            rows(
                "SELECT id, sum(id) OVER (ORDER BY id GROUPS 1 PRECEDING EXCLUDE CURRENT ROW) FROM %s VERSION AS OF %s ORDER BY id"
                    .formatted(table, first)))
        .containsExactly("1|null", "2|1");
  }

  private void bindParameters() {
    // On Spark 4.1 the parser of either format drops the parameters, with or without Sash.
    if (spark.version().startsWith("4.1.")) {
      spark.conf().set("spark.sql.legacy.parameterSubstitution.constantsOnly", true);
    }
    String query =
        "SELECT max(n) OVER (ORDER BY id GROUPS 1 PRECEDING) FROM "
            + table
            + " WHERE id > :least ORDER BY id";
    assertThat(lines(spark.sql(query, Map.<String, Object>of("least", 1))))
        .containsExactly("1.5", "26.0");
  }

  private void packBatchesOfTheScan() {
    spark.sql(
        "CREATE TABLE %s_large USING %s AS SELECT id, id %% 7 k, string(id %% 3) s FROM range(0, 50000, 1, 2)"
            .formatted(table, format));
    Dataset<Row> query =
        spark.sql(
            "SELECT count_if(id - earlier = 7), max(s) FROM (SELECT *, lag(id) OVER (PARTITION BY k ORDER BY id) earlier FROM "
                + table
                + "_large)");
    assertThat(lines(query)).containsExactly("49993|2");
    assertThat(Plans.last(query))
        .contains("SashExchange", "SashColumns")
        .doesNotContain("ColumnarToRow");
  }

  private void streamIntoATable() throws Exception {
    Dataset<Row> events = spark.range(100).selectExpr("timestamp_seconds(id * 86400) ts");
    events.coalesce(1).write().parquet("events");
    spark
        .readStream()
        .schema(events.schema())
        .parquet("events")
        .withWatermark("ts", "0 seconds")
        .createOrReplaceTempView("events");
    spark.sql(
        "CREATE TABLE %s_months (start TIMESTAMP, days BIGINT) USING %s".formatted(table, format));
    spark
        .sql("SELECT window.start, count(*) days FROM events GROUP BY window(ts, '1 month')")
        .writeStream()
        .format(format)
        .option("checkpointLocation", Path.of("checkpoint").toAbsolutePath().toString())
        .trigger(Trigger.AvailableNow())
        .toTable(table + "_months")
        .awaitTermination();
    spark.catalog().refreshTable(table + "_months");
    assertThat(rows("SELECT month(start), days FROM " + table + "_months ORDER BY start"))
        .containsExactly("1|31", "2|28", "3|31");
  }

  private List<String> merged(String source) {
    spark.sql(
        """
        MERGE INTO %s t USING (%s) s ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET n = s.n WHEN NOT MATCHED THEN INSERT *"""
            .formatted(table, source));
    return rows("SELECT * FROM " + table + " ORDER BY id");
  }

  private List<String> rows(String query) {
    return lines(spark.sql(query));
  }

  private static List<String> lines(Dataset<Row> query) {
    return query.collectAsList().stream().map(row -> row.mkString("|")).toList();
  }
}
