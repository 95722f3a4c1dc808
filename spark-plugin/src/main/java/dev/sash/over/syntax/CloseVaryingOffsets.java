package dev.sash.over.syntax;

import dev.sash.catalyst.Scala;
import dev.sash.over.call.VaryingOffset;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.Option;

/**
 * Undoes {@link VaryingOffsets#openToGroupingSets} where the groups could not be resolved, so that
 * Spark reports what is wrong with them and does not blame the call.
 */
public final class CloseVaryingOffsets extends Rule<LogicalPlan> {
  /** Spark analyses a failed subquery until it stays the same, which a new id would prevent. */
  private static final ExprId NEVER_READ = NamedExpression.newExprId();

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolved() ? plan : plan.resolveExpressions(Scala.rule(CloseVaryingOffsets::close));
  }

  private static Expression close(Expression part) {
    return part instanceof WindowExpression call
            && call.windowFunction() instanceof VaryingOffset function
        ? new WindowExpression(
            new AggregateExpression(function, Complete$.MODULE$, false, Option.empty(), NEVER_READ),
            call.windowSpec())
        : part;
  }
}
