package dev.sash.custom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Sessions;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("own-jvm")
@Tag("slow")
class HiveCatalogTest {
  @Test
  void aCatalogFunctionSurvivesARestart(@TempDir Path folder) {
    System.setProperty("derby.stream.error.file", folder.resolve("derby.log").toString());
    try (SparkSession first = start(folder)) {
      first.sql("CREATE DATABASE windows");
      first.sql("CREATE WINDOW FUNCTION windows.kept " + Fixtures.labelled("replaced"));
      first.sql(
          "CREATE OR REPLACE WINDOW FUNCTION windows.Kept " + Fixtures.labelled("`Opened at`"));
      first.sql("CREATE TEMPORARY WINDOW FUNCTION windows.lost " + Fixtures.labelled("x"));
    }
    try (SparkSession second = start(folder)) {
      Dataset<Row> call = second.sql(Fixtures.callOf("windows.kept"));
      assertThat(call.columns()).containsExactly("kept_Opened at", "kept_last");
      assertThat(call.count()).isOne();
      assertThat(Fixtures.lines(second.sql("SHOW USER FUNCTIONS IN windows")))
          .contains("spark_catalog.windows.kept")
          .noneMatch(name -> name.contains("lost"));

      second.sql("DROP WINDOW FUNCTION windows.kept");
      assertThat(second.catalog().functionExists("windows.kept")).isFalse();
    }
  }

  private static SparkSession start(Path folder) {
    return (SparkSession)
        Sessions.builder()
            .enableHiveSupport()
            .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toUri().toString())
            .config("spark.hadoop.hive.exec.scratchdir", folder.resolve("scratch").toString())
            .config(
                "spark.hadoop.javax.jdo.option.ConnectionURL",
                "jdbc:derby:" + folder.resolve("metastore") + ";create=true")
            .getOrCreate();
  }
}
