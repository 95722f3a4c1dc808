package dev.sash.over.totals;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Keeps one query's totals from the next. Spark plans a copy of a logical plan, except for the
 * subquery that prunes partitions outside adaptive execution, whose tags can therefore live on.
 */
public final class ForgetTotals extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan.containsPattern(TreePattern.WINDOW())) {
      if (plan instanceof Window window) {
        Measurement.detachFrom(window);
      }
      Scala.list(plan.children()).forEach(this::apply);
    }
    return plan;
  }
}
