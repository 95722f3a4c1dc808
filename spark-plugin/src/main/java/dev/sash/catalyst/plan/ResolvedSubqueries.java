package dev.sash.catalyst.plan;

import dev.sash.catalyst.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Lets a rule at the end of analysis reach every subquery. A command such as MERGE copies its
 * source into a subquery while the source is being resolved, and that one is never analysed on its
 * own.
 */
public final class ResolvedSubqueries {
  private ResolvedSubqueries() {}

  public static LogicalPlan resolveOperatorsUp(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    return plan.resolveOperatorsUp(Scala.rule(node -> rule.apply(inSubqueries(node, rule))));
  }

  private static LogicalPlan inSubqueries(LogicalPlan node, UnaryOperator<LogicalPlan> rule) {
    if (!node.containsPattern(TreePattern.PLAN_EXPRESSION())) {
      return node;
    }
    return node.transformExpressionsUp(
        Scala.rule(
            part ->
                part instanceof SubqueryExpression subquery && subquery.plan().resolved()
                    ? subquery.withNewPlan(resolveOperatorsUp(subquery.plan(), rule))
                    : part));
  }
}
