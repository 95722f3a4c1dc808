package dev.sash.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.plan.Fallbacks;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.streaming.runtime.StreamingQueryWrapper;
import org.apache.spark.sql.execution.streaming.sources.LowLatencyMemoryStream;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The cluster tests run this on Spark 4.3, the first that aggregates in real-time mode. */
@Tag("slow")
class RealTimeStreamTest {
  @Test
  @Timeout(120)
  void aRealTimeStreamIsNotSliced(@TempDir Path checkpoint) throws Exception {
    SparkSession spark = Sessions.flagsOn();
    assumeFalse(spark.version().matches("4\\.[012]\\..*"), "needs Spark 4.3");
    // Both stages run at once, and each task needs a core.
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    spark.conf().set("spark.sql.streaming.realTimeMode.minBatchDuration", "1s");
    LowLatencyMemoryStream<Long> source = LowLatencyMemoryStream.apply(spark, 1, Encoders.LONG());
    source.addData(Scala.seqOf(1L, 6L, 7L));
    source.toDF().createOrReplaceTempView("seconds");
    StreamingQuery query =
        spark
            .sql(
                "SELECT window, count(*) FROM seconds"
                    + " GROUP BY window(timestamp_seconds(value), '10 seconds', '5 seconds')")
            .writeStream()
            .format("console")
            .outputMode("update")
            .option("checkpointLocation", checkpoint.toString())
            .trigger(Trigger.RealTime("2 seconds"))
            .start();
    try {
      while (query.lastProgress() == null
          || query.lastProgress().stateOperators().length == 0
          || query.lastProgress().stateOperators()[0].numRowsTotal() < 3) {
        query.awaitTermination(100);
      }
      SparkPlan plan =
          ((StreamingQueryWrapper) query).streamingQuery().lastExecution().executedPlan();
      assertThat(query.lastProgress().stateOperators()[0].numRowsTotal()).isEqualTo(3);
      assertThat(plan.toString()).contains("sash_windows").doesNotContain("SashCombineSlices");
      assertThat(Fallbacks.in(plan)).singleElement().asString().contains("real-time");
    } finally {
      query.stop();
    }
  }
}
