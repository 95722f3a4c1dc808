package dev.sash.time;

import static dev.sash.time.Events.HOP;
import static dev.sash.time.Events.SLICED;
import static dev.sash.time.Events.compare;
import static dev.sash.time.Events.withEvents;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.InMemoryRowLevelOperationTableCatalog;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the flag is read, and what the rewrite keeps of Spark's planning. */
class TimeWindowPlanningTest {
  private static final String FLAG = "spark.sash.timeWindow.enabled";
  private static final String SUMS = "SELECT window, k, sum(v) n FROM events GROUP BY %s, k";

  @ParameterizedTest
  @ValueSource(
      strings = {
        HOP,
        "window(ntz, '1 minute', '20 seconds', '-7 seconds')",
        "window(timestamp_seconds(id % 77 + 1), '9 seconds', '9 seconds', '2 seconds')"
      })
  void theFlagCountsWhenAQueryIsPlannedNotWhenItsViewIsMade(String call) {
    String sql = SUMS.formatted(call);
    List<Row> expected = withEvents(Sessions.withoutSash(), 0, Map.of()).sql(sql).collectAsList();
    SparkSession spark = withEvents(Sessions.flagsOff(), 0, Map.of());
    for (boolean planned : new boolean[] {false, true}) {
      spark.conf().set(FLAG, !planned);
      spark.sql("CREATE OR REPLACE TEMPORARY VIEW of_text AS " + sql);
      spark.sql(sql).createOrReplaceTempView("of_plan");
      spark.conf().set(FLAG, planned);
      for (String view : List.of("of_text", "of_plan")) {
        Dataset<Row> query = spark.table(view);
        assertThat(shape(query)).isEqualTo(shape(spark.sql(sql)));
        assertThat(shape(query).contains("sash_")).isEqualTo(planned);
        Results.assertSame(view, query.collectAsList(), expected);
      }
    }
  }

  private static String shape(Dataset<Row> query) {
    return query.queryExecution().optimizedPlan().toString().replaceAll("#\\d+", "");
  }

  @Test
  void aCallThatSparkRefusesIsSlicedWithoutTheFlag() {
    String sql = SUMS.formatted("window(ts, INTERVAL 1 MINUTE, INTERVAL 20 SECONDS)");
    assertThat(Plans.executed(withEvents(Sessions.flagsOff(), 0, Map.of()).sql(sql)))
        .contains(SLICED);
  }

  @Test
  void slicingOutlastsAUsersOwnOptimizerRules() {
    SparkSession spark = withEvents(Sessions.flagsOn(), 0, Map.of());
    spark.experimental().extraOptimizations_$eq(Scala.seqOf());
    assertThat(Plans.executed(spark.sql(SUMS.formatted(HOP)))).contains(SLICED);
  }

  @Test
  void partitionsArePrunedDynamically(@TempDir Path folder) {
    String facts = folder.resolve("facts").toString();
    withEvents(Sessions.flagsOff(), 0, Map.of())
        .table("events")
        .write()
        .partitionBy("k")
        .parquet(facts);
    for (String aggregate : List.of("sum(v)", "count(DISTINCT v)", "max(window.end - ts)")) {
      String sql =
          ("SELECT /*+ BROADCAST(d) */ * FROM (SELECT window, k, %s FROM (SELECT *, %s FROM parquet.`%s`)"
                  + " GROUP BY window, k) JOIN (SELECT int(id) k, -id x FROM range(3)) d USING (k) WHERE x = -1")
              .formatted(aggregate, HOP, facts);
      SparkPlan scan = Plans.named("Scan parquet ", compare(sql)).get(0);
      assertThat(Plans.metric(scan, "numPartitions")).as(aggregate).isEqualTo(1);
    }
  }

  @Test
  void anExchangeAboveTheWindowsIsReused() {
    SparkVersion.assumeAtLeast("4.0");
    String sql = "WITH sums AS (%s) SELECT /*+ MERGE(a) */ * FROM sums a JOIN sums b USING (n)";
    Dataset<Row> query = compare(sql.formatted(SUMS.formatted(HOP)));
    assertThat(Plans.named(SLICED, query)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MERGE INTO rows.t USING (%s) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET t.n = s.n"
            + " WHEN NOT MATCHED THEN INSERT (k, n) VALUES (s.k, s.n)",
        "DELETE FROM rows.t WHERE EXISTS (SELECT 1 FROM (%s) s WHERE s.k = t.k AND s.n > 12)",
        "INSERT INTO rows.t %s",
      })
  void theQueryInACommandIsSliced(String command) {
    String source =
        "SELECT k, max(n) n FROM (SELECT k, count(*) n FROM events WHERE k >= 0 GROUP BY %s, k) GROUP BY k";
    List<List<Row>> tables = new ArrayList<>();
    for (boolean sash : new boolean[] {false, true}) {
      SparkSession spark =
          withEvents(
              sash ? Sessions.flagsOn() : Sessions.flagsOff(),
              0,
              Map.of(
                  "spark.sql.catalog.rows", InMemoryRowLevelOperationTableCatalog.class.getName()));
      spark.sql("CREATE TABLE rows.t (k INT, n BIGINT) PARTITIONED BY (k)");
      spark.sql("INSERT INTO rows.t VALUES (0, -1), (1, -1), (7, -1)");
      Dataset<Row> done = spark.sql(command.formatted(source.formatted(HOP)));
      SparkPlan plan =
          ((CommandResultExec) done.queryExecution().executedPlan()).commandPhysicalPlan();
      assertThat(plan.toString().contains(SLICED)).isEqualTo(sash);
      tables.add(spark.table("rows.t").collectAsList());
    }
    Results.assertSame(command, tables.get(1), tables.get(0));
  }
}
