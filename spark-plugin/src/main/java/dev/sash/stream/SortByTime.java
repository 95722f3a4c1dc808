package dev.sash.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.catalyst.state.RowProcessor;
import dev.sash.column.BatchOrdering;
import dev.sash.operator.sort.ReplaceSorts;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.TimestampType;
import scala.collection.immutable.Seq;

/**
 * Has the sort by key under one of Sash's operators sort by time too, so that {@link HeldRows} gets
 * its rows in order. Sash's sort does both in less time than Spark's takes for the key.
 */
public final class SortByTime extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    return plan.exists(SortByTime::holdsRows)
        ? plan.transformUp(Scala.rule(SortByTime::sortedByTime))
        : plan;
  }

  private static boolean holdsRows(SparkPlan operator) {
    return StatefulOperators.processorOf(operator).filter(RowProcessor::usesEventTime).isPresent();
  }

  private static SparkPlan sortedByTime(SparkPlan operator) {
    if (!(holdsRows(operator)
        && operator.children().head() instanceof SortExec byKey
        && byKey.output().head().dataType() instanceof TimestampType
        && BatchOrdering.ordersByWords(byKey.sortOrder().head().dataType()))) {
      return operator;
    }
    Seq<SortOrder> order =
        Columns.concat(
            Scala.list(byKey.sortOrder()), List.of(Columns.ascending(byKey.output().head())));
    return operator.withNewChildren(
        Scala.seqOf(ReplaceSorts.sort(order, byKey.child()), operator.children().last()));
  }
}
