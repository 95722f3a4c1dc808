package dev.sash;

import dev.sash.catalyst.shim.major.ExplainProvider;
import dev.sash.explain.Reasons;
import org.apache.spark.sql.execution.SparkPlan;

/** Adds to EXPLAIN why Spark keeps work. Name it in {@code spark.sql.extendedExplainProviders}. */
public final class SashExplain implements ExplainProvider {

  @Override
  public String title() {
    return "Sash";
  }

  @Override
  public String generateExtendedInfo(SparkPlan plan) {
    return Reasons.in(plan);
  }
}
