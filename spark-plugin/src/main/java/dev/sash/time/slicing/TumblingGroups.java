package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Substitution;
import dev.sash.catalyst.shim.major.LogicalNodes;
import dev.sash.time.column.Grids;
import dev.sash.time.column.TumblingWindow;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * Slicing for a tumbling window, which is its own slice. Grouping by the start alone builds the
 * struct once for each group, and lets Spark use its hash map for primitive keys.
 */
final class TumblingGroups {
  private TumblingGroups() {}

  static LogicalPlan byStart(Aggregate aggregate) {
    if (aggregate.child() instanceof Project input) {
      for (NamedExpression column : Scala.list(input.projectList())) {
        if (Columns.value(column) instanceof TumblingWindow window
            && aggregate.groupingExpressions().exists(column.toAttribute()::semanticEquals)) {
          List<NamedExpression> keys =
              Scala.list(input.projectList()).stream()
                  .filter(
                      each ->
                          aggregate
                              .groupingExpressions()
                              .exists(each.toAttribute()::semanticEquals))
                  .toList();
          return window
              .grids()
              .ofColumns(keys)
              .map(grids -> byStart(aggregate, input, column, window, grids))
              .orElse(aggregate);
        }
      }
    }
    return aggregate;
  }

  private static LogicalPlan byStart(
      Aggregate aggregate,
      Project input,
      NamedExpression column,
      TumblingWindow window,
      Grids ofGroups) {
    Attribute struct = column.toAttribute();
    NamedExpression start = Columns.named("slice", new SliceStart(window.time(), window.grids()));
    Expression rebuilt = window.with(start.toAttribute(), ofGroups);
    List<NamedExpression> results =
        Scala.list(aggregate.aggregateExpressions()).stream()
            .map(
                result ->
                    Columns.as(
                        result.toAttribute(), replace(Columns.value(result), struct, rebuilt)))
            .toList();
    return LogicalNodes.aggregate(
        aggregate,
        Scala.mapped(
            aggregate.groupingExpressions(),
            group ->
                group.semanticEquals(struct)
                    ? start.toAttribute()
                    : replace(group, struct, rebuilt)),
        Scala.seq(results),
        new Project(
            Scala.mapped(input.projectList(), each -> each.equals(column) ? start : each),
            input.child()));
  }

  private static Expression replace(Expression expression, Attribute column, Expression value) {
    return Substitution.in(expression, Map.of(column.exprId(), value));
  }
}
