package dev.sash.time.fill;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.shim.major.Collations;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PredicateHelper;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Moves conditions on the keys below a fill. No other may go, as it would make a window empty. */
public final class PushFiltersBelowFill extends Rule<LogicalPlan> implements PredicateHelper {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformDown(
        Scala.rule(
            node ->
                node instanceof Filter filter && filter.child() instanceof SashFill fill
                    ? pushed(filter, fill)
                    : node));
  }

  private LogicalPlan pushed(Filter filter, SashFill fill) {
    // Under a collation, a condition might tell the rows of one key apart.
    AttributeSet keys =
        Columns.set(
            Scala.seq(
                fill.keys().stream()
                    .filter(key -> Collations.isBinaryStable(key.dataType()))
                    .toList()));
    LogicalPlan plan = fill;
    Expression rest = null;
    for (Expression condition : Scala.list(splitConjunctivePredicates(filter.condition()))) {
      if (condition.deterministic()
          && !condition.references().isEmpty()
          && condition.references().subsetOf(keys)) {
        plan = plan.mapChildren(rows -> new Filter(condition, rows));
      } else {
        rest = rest == null ? condition : new And(rest, condition);
      }
    }
    if (plan.fastEquals(fill)) {
      return filter;
    }
    return rest == null ? plan : new Filter(rest, plan);
  }
}
