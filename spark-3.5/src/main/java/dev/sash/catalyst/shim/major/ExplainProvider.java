package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.execution.SparkPlan;

/** Spark 3.5 takes no additions to EXPLAIN, so it never calls these. */
public interface ExplainProvider {
  String title();

  String generateExtendedInfo(SparkPlan plan);
}
