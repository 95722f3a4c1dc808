package dev.sash.operator.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.plan.PhysicalPlans;
import dev.sash.column.BatchedRows;
import dev.sash.operator.GivesBatches;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.collection.JavaConverters;

/** Batches pass from one of Sash's operators to the next, through Spark's stages too. */
class BatchContractTest {
  @Test
  void everyOperatorThatSaysSoGivesBatches(@TempDir Path folder) {
    SparkSession sash = Sessions.with(Sessions.flagsOn(), Map.of("spark.sash.spread.minRows", "1"));
    String files = folder.resolve("t").toString();
    sash.range(0, 100, 1, 2).write().parquet(files);
    sash.read().parquet(files).createOrReplaceTempView("t");
    Set<String> checked = new HashSet<>();
    for (String sql :
        List.of(
            "SELECT * FROM (SELECT id, rank() OVER (PARTITION BY id % 3 ORDER BY id) n FROM t) WHERE n = 1",
            "SELECT * FROM (SELECT lag(id) OVER (PARTITION BY id % 3 ORDER BY id) x FROM t) WHERE x IS NULL",
            "SELECT collect_list(id) OVER (ORDER BY id) FROM t",
            "SELECT sum(id) OVER (ORDER BY id) FROM t",
            "SELECT sum(id) OVER (ORDER BY id) FROM t LIMIT 3")) {
      Dataset<Row> query = sash.sql(sql);
      query.collectAsList();
      for (SparkPlan operator :
          PhysicalPlans.operators(query.queryExecution().executedPlan()).toList()) {
        if (givesBatches(operator)) {
          List<Boolean> batched =
              operator
                  .execute()
                  .toJavaRDD()
                  .mapPartitions(rows -> List.of(isBatched(rows)).iterator())
                  .collect();
          assertThat(batched).as(operator.nodeName()).containsOnly(true);
          checked.add(operator.nodeName());
        }
      }
    }
    assertThat(checked)
        .contains(
            "SashColumns",
            "SashProject",
            "SashFilter",
            "SashExchange",
            "ShuffleQueryStage",
            "AQEShuffleRead",
            "SashSort",
            "SashTop",
            "SashWindow",
            "SashSpread");
  }

  private static boolean isBatched(Iterator<InternalRow> rows) {
    return JavaConverters.asScalaIterator(rows) instanceof BatchedRows;
  }

  private static boolean givesBatches(SparkPlan operator) {
    if (operator instanceof AQEShuffleReadExec read) {
      return givesBatches(read.child());
    }
    return operator instanceof QueryStageExec stage
        ? givesBatches(stage.plan())
        : operator instanceof GivesBatches;
  }
}
