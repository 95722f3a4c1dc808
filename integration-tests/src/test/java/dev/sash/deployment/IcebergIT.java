package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Beside Iceberg's extension, which has a parser of its own and commands that hold plans. */
@Tag("iceberg")
class IcebergIT {
  private static final String SPARK = "4.0.5";
  private static final String RUNTIME = "org.apache.iceberg:iceberg-spark-runtime-4.0_2.13:1.10.1";
  private static final String ICEBERG =
      "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions";
  private static final String SASH = "dev.sash.SashExtensions";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void worksInEitherOrderOfTheExtensions(boolean sashLast) throws Exception {
    Deployment deployment = new Deployment(sashLast ? "iceberg-then-sash" : "sash-then-iceberg");
    Path jars = deployment.folder().resolve("jars");
    deployment
        .command(Path.of("mvn"))
        .with(
            "--batch-mode",
            "--quiet",
            "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy")
        .with("-Dartifact=" + RUNTIME, "-DoutputDirectory=" + jars)
        .output();
    Command submit =
        deployment
            .submit(SPARK)
            .with("--master", "local[2]", "--driver-class-path", jars.toFile().listFiles()[0])
            .conf("spark.sql.extensions", sashLast ? ICEBERG + "," + SASH : SASH + "," + ICEBERG)
            .conf("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
            .conf("spark.sql.catalog.lake.type", "hadoop")
            .conf("spark.sql.catalog.lake.warehouse", deployment.folder().resolve("lake"));

    assertThat(deployment.application(submit, Checks.class).output()).contains("Checked");
  }

  /** Compacts a table, and merges into it from sources that only Sash accepts. */
  public static final class Checks {
    public static void main(String[] arguments) {
      SparkSession spark = SparkSession.builder().getOrCreate();
      spark.sql(
          "CREATE TABLE lake.db.t (id BIGINT, n DOUBLE) USING iceberg"
              + " TBLPROPERTIES ('write.merge.mode' = 'copy-on-write')");
      spark.sql("INSERT INTO lake.db.t VALUES (2, 0)");
      spark.sql("INSERT INTO lake.db.t VALUES (1, 0)");
      spark.sql(
          """
          CALL lake.system.rewrite_data_files(table => 'db.t', strategy => 'sort', sort_order => 'id',
            options => map('rewrite-all', 'true'))""");
      assertThat(rows(spark, "SELECT record_count FROM lake.db.t.files")).containsExactly("2");
      assertThat(rows(spark, "SELECT id FROM lake.db.t")).containsExactly("1", "2");

      spark.sql(
          "CREATE TEMPORARY WINDOW FUNCTION counted AS 'dev.sash.examples.CountWindowFunction'");
      assertThat(
              merged(
                  spark,
                  "SELECT min(id) id, sum(id) n FROM (SELECT id, timestamp_seconds(id) ts FROM range(1, 9)) GROUP BY counted(4)"))
          .containsExactly("1|10.0", "2|0.0", "5|26.0");
      assertThat(merged(spark, "SELECT id, count(DISTINCT id) OVER (ORDER BY id) n FROM range(3)"))
          .containsExactly("0|1.0", "1|2.0", "2|3.0", "5|26.0");
      assertThat(
              merged(
                  spark,
                  "SELECT id, median(id) OVER (ORDER BY id ROWS 1 PRECEDING) n FROM range(3)"))
          .containsExactly("0|0.0", "1|0.5", "2|1.5", "5|26.0");
      System.out.println("Checked");
      spark.stop();
    }

    private static List<String> merged(SparkSession spark, String source) {
      spark.sql(
          """
          MERGE INTO lake.db.t t USING (%s) s ON t.id = s.id
          WHEN MATCHED THEN UPDATE SET n = s.n WHEN NOT MATCHED THEN INSERT *"""
              .formatted(source));
      return rows(spark, "SELECT * FROM lake.db.t ORDER BY id");
    }

    private static List<String> rows(SparkSession spark, String query) {
      return spark.sql(query).collectAsList().stream().map(row -> row.mkString("|")).toList();
    }
  }
}
