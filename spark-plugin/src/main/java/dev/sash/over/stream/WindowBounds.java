package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.shim.major.LogicalNodes;
import dev.sash.stream.time.WindowOrder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * Lets an ORDER BY of a time window's bound see the window, where an aggregation gave only the
 * bound.
 */
final class WindowBounds {
  private WindowBounds() {}

  static boolean isBoundIn(Aggregate aggregate, Expression key) {
    return aggregate
        .aggregateExpressions()
        .exists(
            column ->
                column.toAttribute().semanticEquals(key)
                    && windowOf(column, aggregate).isPresent());
  }

  /** The same rows, with the bounds taken above the aggregation. Its state does not change. */
  static Project liftedFrom(Aggregate aggregate) {
    Set<NamedExpression> below = new LinkedHashSet<>();
    List<NamedExpression> above = new ArrayList<>();
    for (NamedExpression column : Scala.list(aggregate.aggregateExpressions())) {
      Optional<Attribute> window = windowOf(column, aggregate);
      below.add(window.isPresent() ? window.get() : column);
      above.add(window.isPresent() ? column : column.toAttribute());
    }
    return new Project(
        Scala.seq(above),
        LogicalNodes.aggregate(
            aggregate, aggregate.groupingExpressions(), Scala.seq(below), aggregate.child()));
  }

  private static Optional<Attribute> windowOf(NamedExpression column, Aggregate aggregate) {
    return Columns.value(column) instanceof GetStructField bound
            && bound.child() instanceof Attribute window
            && WindowOrder.isWatermarked(window)
            && aggregate.groupingExpressions().exists(window::semanticEquals)
        ? Optional.of(window)
        : Optional.empty();
  }
}
