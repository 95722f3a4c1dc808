package dev.sash.catalyst.shim.major;

import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.state.RowEncoding;
import dev.sash.catalyst.state.RowProcessor;
import dev.sash.catalyst.state.StatefulCall;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.unsafe.types.CalendarInterval;

/** Spark 3.5 has no {@code transformWithState}, so no plan has such an operator. */
@SuppressWarnings("DoNotCallSuggester") // Shared sources call it, and get the refusal.
public final class StatefulOperators {
  private StatefulOperators() {}

  public static LogicalPlan create(StatefulCall call, RowEncoding keyEncoding) {
    throw refusal(call.processor().subject());
  }

  public static LogicalPlan withEventTime(
      Attribute column, CalendarInterval delay, LogicalPlan results) {
    throw refusal("this query");
  }

  public static Optional<StatefulCall> callOf(LogicalPlan operator) {
    return Optional.empty();
  }

  public static Optional<RowProcessor> processorOf(TreeNode<?> operator) {
    return Optional.empty();
  }

  private static RuntimeException refusal(String subject) {
    return Errors.analysis(
        "In a stream, %s needs transformWithState, which came with Spark 4.0. Use Spark 4, or run it on a table."
            .formatted(subject));
  }
}
