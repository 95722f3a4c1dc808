package dev.sash.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.plan.PhysicalPlans;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The TPC-DS queries that have windows give Spark's rows, with every window on Sash. */
@Tag("slow")
class TpcdsTest {
  static final List<Workload> QUERIES = Tpcds.queries();

  private static final Map<Workload, List<String>> SPARKS_ROWS = new HashMap<>();

  @TempDir static Path folder;

  /** A context's sessions all load its extensions, so Spark's rows come from one of their own. */
  @BeforeAll
  static void askSparkAndThenLoadSash() {
    SparkSession stock = builder().getOrCreate();
    assertThat(stock.catalog().functionExists("sash_version")).isFalse();
    for (Workload workload : QUERIES) {
      Dataset<Row> spark = whole(workload, Engine.SPARK.withStaticPlan());
      SPARKS_ROWS.put(workload, rows(spark));
      assertThat(hasSparksWindow(spark)).as(workload.name()).isTrue();
    }
    stock.stop();
    builder().config("spark.sql.extensions", "dev.sash.SashExtensions").getOrCreate();
  }

  private static SparkSession.Builder builder() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.log.level", "ERROR")
        .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toUri().toString());
  }

  @ParameterizedTest(name = "{index}")
  @FieldSource("QUERIES")
  void givesSparksRows(Workload workload) {
    Dataset<Row> sash = whole(workload, Engine.SASH);
    assertThat(rows(sash)).as(workload.name()).isNotEmpty().isEqualTo(SPARKS_ROWS.get(workload));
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
