package dev.sash.over;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What the operator shows in the Spark UI. */
public record WindowMetrics(
    SQLMetric rows, SQLMetric partitions, SQLMetric peakMemory, SQLMetric spillSize)
    implements Serializable {

  public static WindowMetrics register(SparkContext context) {
    return new WindowMetrics(
        SQLMetrics.createMetric(context, "number of output rows"),
        SQLMetrics.createMetric(context, "number of window partitions"),
        SQLMetrics.createSizeMetric(context, "peak memory", -1),
        SQLMetrics.createSizeMetric(context, "spill size", -1));
  }

  public Map<String, SQLMetric> byName() {
    return Map.of(
        "numOutputRows", rows,
        "numPartitions", partitions,
        "peakMemory", peakMemory,
        "spillSize", spillSize);
  }
}
