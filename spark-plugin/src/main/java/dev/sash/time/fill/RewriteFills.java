package dev.sash.time.fill;

import dev.sash.catalyst.plan.ResolvedSubqueries;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Puts the operator that fills gaps above each resolved aggregation that asks for it. */
public final class RewriteFills extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return ResolvedSubqueries.resolveOperatorsUp(plan, RewriteFills::rewrite);
  }

  private static LogicalPlan rewrite(LogicalPlan operator) {
    if (!(operator instanceof Aggregate aggregate) || !aggregate.resolved()) {
      return operator;
    }
    LogicalPlan input = aggregate.child();
    // Spark puts the arguments of SQL functions in projections of their own.
    while (input instanceof Project project) {
      input = project.child();
    }
    return input instanceof RequestedFill request
        ? new FilledAggregate(aggregate, request).plan().orElse(operator)
        : operator;
  }
}
