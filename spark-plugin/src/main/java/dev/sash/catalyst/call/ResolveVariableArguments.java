package dev.sash.catalyst.call;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.major.LogicalNodes;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ExpressionWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.collection.immutable.Seq;

/**
 * Resolves the session variables in a GROUP BY's call of a window. Spark looks for those only once
 * the select list is resolved, and that list waits for the columns that the call adds.
 */
public final class ResolveVariableArguments extends Rule<LogicalPlan> {
  private final SparkSession session;

  public ResolveVariableArguments(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.UNRESOLVED_FUNCTION())
            || plan.containsPattern(TreePattern.UNRESOLVED_IDENTIFIER())
        ? plan.resolveOperatorsUp(Scala.rule(this::resolve))
        : plan;
  }

  private LogicalPlan resolve(LogicalPlan operator) {
    if (!(operator instanceof Aggregate aggregate)
        || !aggregate.childrenResolved()
        || aggregate.aggregateExpressions().forall(column -> ((Expression) column).resolved())) {
      return operator;
    }
    Seq<Expression> groups =
        Scala.mapped(
            aggregate.groupingExpressions(),
            group ->
                group.transformDown(
                    Scala.rule(
                        part ->
                            mayAddColumns(part) && !readsAlias(part, aggregate)
                                ? LogicalNodes.withVariables(session, part, aggregate)
                                : part)));
    return LogicalNodes.aggregate(
        aggregate, groups, aggregate.aggregateExpressions(), aggregate.child());
  }

  /** Of Spark's functions that Sash extends, only {@code window} does. IDENTIFIER may name any. */
  private static boolean mayAddColumns(Expression expression) {
    if (!(expression instanceof UnresolvedFunction call)) {
      return expression instanceof ExpressionWithUnresolvedIdentifier;
    }
    String name = call.nameParts().last().toLowerCase(Locale.ROOT);
    return name.equals("window") || !FunctionRegistry.expressions().contains(name);
  }

  /** An alias of the select list hides a variable of its name. */
  private boolean readsAlias(Expression call, Aggregate aggregate) {
    return call.exists(
        part ->
            part instanceof UnresolvedAttribute read
                && aggregate
                    .aggregateExpressions()
                    .exists(
                        column ->
                            column instanceof Alias alias
                                && (boolean) conf().resolver().apply(alias.name(), read.name())));
  }
}
