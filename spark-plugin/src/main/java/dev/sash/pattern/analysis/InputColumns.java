package dev.sash.pattern.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.plan.RunsWindows;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.Metadata;

/** The input of a pattern, with a column for each value that is computed before the search. */
final class InputColumns {
  private final LogicalPlan input;
  private final List<Alias> added = new ArrayList<>();

  InputColumns(LogicalPlan input) {
    this.input = input;
  }

  Attribute column(Expression value) {
    if (value instanceof Attribute column) {
      return column;
    }
    for (Alias known : added) {
      if (known.child().semanticEquals(value)) {
        return known.toAttribute();
      }
    }
    String name = RunsWindows.text(value);
    added.add(Columns.alias(value, name, Metadata.empty()));
    return added.get(added.size() - 1).toAttribute();
  }

  /** A value that reads an earlier one needs a projection above that one's. */
  LogicalPlan plan() {
    LogicalPlan plan = input;
    List<Alias> layer = new ArrayList<>();
    for (Alias column : added) {
      if (layer.stream().anyMatch(column.references()::contains)) {
        plan = with(plan, layer);
        layer.clear();
      }
      layer.add(column);
    }
    return layer.isEmpty() ? plan : with(plan, layer);
  }

  private static LogicalPlan with(LogicalPlan plan, List<Alias> columns) {
    return new Project(Columns.<NamedExpression>concat(Scala.list(plan.output()), columns), plan);
  }
}
