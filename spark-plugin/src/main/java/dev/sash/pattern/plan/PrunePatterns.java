package dev.sash.pattern.plan;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Drops the terms that nothing reads. Spark then drops the columns that they read. */
public final class PrunePatterns extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformDown(
        Scala.rule(
            node ->
                node instanceof Project || node instanceof Aggregate
                    ? node.mapChildren(child -> pruned(child, node.references()))
                    : node));
  }

  /** Spark leaves no projection between a filter and its input. */
  private static LogicalPlan pruned(LogicalPlan node, AttributeSet read) {
    if (node instanceof Filter) {
      return node.mapChildren(child -> pruned(child, read.$plus$plus(node.references())));
    }
    return node instanceof SashPattern pattern ? pattern.giving(read) : node;
  }
}
