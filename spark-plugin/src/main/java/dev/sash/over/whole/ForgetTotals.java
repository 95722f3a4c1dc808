package dev.sash.over.whole;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Keeps one query's totals from the next. Spark copies a plan for each query, but not the plans of
 * its subqueries, and so their tags live on.
 */
public final class ForgetTotals extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan.containsPattern(TreePattern.WINDOW())) {
      if (plan.getTagValue(Measurement.TAG).isDefined()) {
        plan.unsetTagValue(Measurement.TAG);
      }
      Scala.list(plan.children()).forEach(this::apply);
    }
    return plan;
  }
}
