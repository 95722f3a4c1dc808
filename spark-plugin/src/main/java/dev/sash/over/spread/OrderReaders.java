package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.major.AggregateOptions;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AnyValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;

/**
 * Operators whose answer depends on the order in which Spark's single task gives a window's rows.
 * SQL does not promise that order, but queries rely on it, and a shuffle of ranges would lose it.
 * Spark plans from the top down, so such an operator leaves a tag on the windows below it.
 */
final class OrderReaders {
  private static final TreeNodeTag<String> READER = new TreeNodeTag<>("sash.orderReader");

  private OrderReaders() {}

  /** The LIMIT of a whole query is not shown to this, and takes the ranges in their order. */
  static void visit(LogicalPlan operator) {
    if (isLimit(operator)) {
      tagBelow(operator, "a LIMIT or OFFSET");
    } else if (operator instanceof RepartitionOperation gather && gather.numPartitions() == 1) {
      tagBelow(operator, "coalesce(1) or repartition(1)");
    } else if (operator instanceof Aggregate
        && operator.expressions().exists(root -> root.exists(OrderReaders::heedsOrder))) {
      tagBelow(operator, "an aggregate such as first or collect_list");
    }
  }

  static void tagBelow(LogicalPlan operator, String reader) {
    LogicalPlan child = operator.children().head();
    if (child instanceof Window window && window.partitionSpec().isEmpty()) {
      window.setTagValue(READER, reader);
    } else if (child instanceof Project
        || child instanceof Filter
        || child instanceof Generate
        || isLimit(child)) {
      tagBelow(child, reader);
    }
  }

  static Optional<String> whyNotSpread(Window window) {
    return Scala.optional(window.getTagValue(READER))
        .map(reader -> reader + " above it takes its rows in their order");
  }

  private static boolean isLimit(LogicalPlan operator) {
    return operator instanceof GlobalLimit
        || operator instanceof LocalLimit
        || operator instanceof Offset;
  }

  private static boolean heedsOrder(Expression function) {
    return function instanceof First
        || function instanceof Last
        || function instanceof AnyValue
        || function instanceof CollectList
        || AggregateOptions.isListAgg(function);
  }
}
