package dev.sash.catalyst.node;

import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** A figure that an operator shows in the Spark UI. */
public record Metric(String key, String label, Unit unit) {
  public static final Metric OUTPUT_ROWS = count("numOutputRows", "number of output rows");
  public static final Metric PEAK_MEMORY = new Metric("peakMemory", "peak memory", Unit.BYTES);
  public static final Metric SPILL_SIZE = new Metric("spillSize", "spill size", Unit.BYTES);

  public enum Unit {
    COUNT,
    BYTES,
    MILLISECONDS
  }

  public static Metric count(String key, String label) {
    return new Metric(key, label, Unit.COUNT);
  }

  public SQLMetric register(SparkContext context) {
    return switch (unit) {
      case COUNT -> SQLMetrics.createMetric(context, label);
      case BYTES -> SQLMetrics.createSizeMetric(context, label, -1);
      case MILLISECONDS -> SQLMetrics.createTimingMetric(context, label, -1);
    };
  }
}
