package dev.sash.custom.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.plan.ResolvedSubqueries;
import dev.sash.catalyst.shim.major.LogicalNodes;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.Option;

/**
 * Replaces each resolved aggregation that has a user-defined window with the function's operator.
 */
public final class RewriteWindowCalls extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return ResolvedSubqueries.resolveOperatorsUp(plan, RewriteWindowCalls::rewrite);
  }

  private static LogicalPlan rewrite(LogicalPlan node) {
    if (!node.childrenResolved()) {
      return node;
    }
    if (node instanceof Aggregate aggregate && aggregate.resolved()) {
      if (aggregate.groupingExpressions().exists(BoundCall.class::isInstance)) {
        return GroupByRewrite.of(aggregate);
      }
    } else if (!node.resolved()) {
      for (Expression expression : Scala.list(node.expressions())) {
        Option<Expression> call = expression.find(WindowCall.class::isInstance);
        if (call.isDefined() && call.get().childrenResolved()) {
          throw ((WindowCall) call.get()).misplaced();
        }
      }
      // Spark may come back to a subquery. Anywhere else, what is unresolved now is an error.
      if (node instanceof Aggregate aggregate && AnalysisContext.get().outerPlan().isEmpty()) {
        return withCauseFirst(aggregate);
      }
    }
    return node;
  }

  /**
   * A call with a misspelt argument adds no columns. Spark would report one of those as missing,
   * because it checks the select list first, so this takes the select list away.
   */
  private static Aggregate withCauseFirst(Aggregate aggregate) {
    for (Expression item : Scala.list(aggregate.groupingExpressions())) {
      if (item instanceof UnresolvedFunction call && selectsColumnOf(call, aggregate)) {
        return LogicalNodes.aggregate(
            aggregate, aggregate.groupingExpressions(), Scala.seqOf(), aggregate.child());
      }
    }
    return aggregate;
  }

  private static boolean selectsColumnOf(UnresolvedFunction call, Aggregate aggregate) {
    String name = call.nameParts().last();
    String prefix = name.substring(name.lastIndexOf('.') + 1) + "_";
    return aggregate
        .references()
        .exists(
            column ->
                !column.resolved()
                    && column.name().regionMatches(true, 0, prefix, 0, prefix.length()));
  }
}
