package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Projections;
import dev.sash.catalyst.expression.Structs;
import dev.sash.function.aggregate.GroupingKeys;
import dev.sash.stream.Packing;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.TimeWindow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.IntegralType;
import scala.Option;

/**
 * COUNT(DISTINCT) in a stream's time windows, as the size of a set. Spark keeps the set in its own
 * state until the window closes. Checkpoints hold its elements, so their form must not change.
 */
final class DistinctCounts {
  private DistinctCounts() {}

  static LogicalPlan asSets(Aggregate aggregate) {
    return aggregate.groupingExpressions().exists(DistinctCounts::isTimeWindow)
        ? aggregate.transformExpressionsUp(Scala.rule(DistinctCounts::asSet))
        : aggregate;
  }

  private static boolean isTimeWindow(Expression key) {
    return key.references()
        .exists(
            column ->
                column.metadata().contains(TimeWindow.marker())
                    || column.metadata().contains(SessionWindow.marker()));
  }

  private static Expression asSet(Expression part) {
    if (part instanceof AggregateExpression call
        && call.isDistinct()
        && call.aggregateFunction() instanceof Count count
        && RowOrdering.isOrderable(count.children())) {
      Expression set =
          new CollectSet(element(Scala.list(count.children())))
              .toAggregateExpression(false, call.filter());
      return new Cast(
          new Size(set, false),
          DataTypes.LongType,
          Option.apply(SQLConf.get().sessionLocalTimeZone()));
    }
    return part;
  }

  /** Null if any value is, and else equal just where GROUP BY calls the values equal. */
  private static Expression element(List<Expression> values) {
    DataType type = values.get(0).dataType();
    if (values.size() == 1
        && (type instanceof IntegralType
            || type instanceof DatetimeType
            || type.equals(DataTypes.StringType))) {
      return values.get(0);
    }
    Expression key =
        Structs.of(
            IntStream.range(0, values.size()).mapToObj(index -> "value" + index).toList(),
            values.stream().map(GroupingKeys::of).toList());
    return Projections.when(
        values.stream().<Expression>map(IsNotNull::new).reduce(And::new),
        new Packing(key, key.dataType(), true));
  }
}
