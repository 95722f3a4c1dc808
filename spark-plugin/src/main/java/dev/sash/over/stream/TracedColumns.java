package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/** Some columns that windows give, followed up through the plan above those windows. */
final class TracedColumns {
  private final Set<Attribute> sources = new HashSet<>();

  void add(Attribute column) {
    sources.add(column);
  }

  /** Those columns, and what a plan computes from them. */
  AttributeSet in(LogicalPlan plan) {
    AttributeSet found = Columns.set(Scala.seq(sources));
    if (sources.isEmpty()) {
      return found;
    }
    for (LogicalPlan child : Scala.list(plan.children())) {
      found = found.$plus$plus(in(child));
    }
    if (plan instanceof Union) {
      for (LogicalPlan child : Scala.list(plan.children())) {
        for (int column = 0; column < child.output().size(); column++) {
          found =
              found.contains(child.output().apply(column))
                  ? found.$plus(plan.output().apply(column))
                  : found;
        }
      }
    }
    for (Expression column : Scala.list(plan.expressions())) {
      if (column instanceof Alias alias && alias.references().intersect(found).nonEmpty()) {
        found = found.$plus(alias.toAttribute());
      }
    }
    return found;
  }
}
