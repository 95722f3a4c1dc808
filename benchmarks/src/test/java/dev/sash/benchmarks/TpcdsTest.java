package dev.sash.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.PhysicalPlans;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The TPC-DS queries that have windows give Spark's rows, with every window on Sash. */
class TpcdsTest {
  static final List<Workload> QUERIES = Tpcds.queries();

  @TempDir static Path folder;

  @BeforeAll
  static void startSpark() {
    SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.log.level", "ERROR")
        .config("spark.sql.extensions", "dev.sash.SashExtensions")
        .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toUri().toString())
        .getOrCreate();
  }

  @ParameterizedTest(name = "{index}")
  @FieldSource("QUERIES")
  void givesSparksRows(Workload workload) {
    Dataset<Row> spark = whole(workload, Engine.SPARK.withStaticPlan());
    List<String> expected = rows(spark);
    assertThat(hasSparksWindow(spark)).isTrue();
    Checks.plan(Checks.plan(spark), Engine.SPARK, "");

    Dataset<Row> sash = whole(workload, Engine.SASH);
    assertThat(rows(sash)).as(workload.name()).isNotEmpty().isEqualTo(expected);
    assertThat(hasSparksWindow(sash)).as(Checks.plan(sash)).isFalse();
  }

  /** Without its LIMIT, which hides rows and may cut through ties. */
  private static Dataset<Row> whole(Workload workload, Engine engine) {
    Options options =
        new Options("--tpcds-scale", "0.02", "--report", folder.resolve("results.md").toString());
    SparkSession spark = new Inputs(options).session(engine, workload);
    return spark.sql(workload.sql().replaceFirst("LIMIT 100\\s*$", ""));
  }

  private static List<String> rows(Dataset<Row> query) {
    return query.collectAsList().stream().map(Row::toString).sorted().toList();
  }

  private static boolean hasSparksWindow(Dataset<Row> query) {
    return PhysicalPlans.operators(query.queryExecution().executedPlan())
        .anyMatch(PhysicalPlans::isSparksWindow);
  }
}
