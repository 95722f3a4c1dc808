package dev.sash.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Watermarks;
import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.catalyst.state.RowProcessor;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.TimeWindow;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;

/**
 * Makes a row at the watermark on time, where Spark's operator would drop it. Spark is shown times
 * a microsecond later, and the row is held until the watermark has passed it.
 *
 * <p>That row leaves with the time of the last watermark. A join or a deduplication would drop it,
 * and a session would have closed, so below those the rule stays theirs: such a row is late.
 */
public final class AdmitRowsAtWatermark extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan instanceof WriteToStream && plan.exists(AdmitRowsAtWatermark::isOnEventTime)
        ? admit(plan)
        : plan;
  }

  private static boolean isOnEventTime(LogicalPlan operator) {
    return StatefulOperators.processorOf(operator).filter(RowProcessor::usesEventTime).isPresent();
  }

  /** For an operator whose readers accept a row at the watermark. */
  private static LogicalPlan admit(LogicalPlan operator) {
    if (refusesSuchRows(operator)) {
      return operator.mapChildren(AdmitRowsAtWatermark::admitBelowWindows);
    }
    LogicalPlan node =
        operator.mapChildren(
            child ->
                child instanceof CTERelationDef
                        && operator.exists(AdmitRowsAtWatermark::refusesSuchRows)
                    ? admitBelowWindows(child)
                    : admit(child));
    if (isOnEventTime(node)) {
      return StatefulPlan.withGrace(node);
    }
    return checkedFirings(node).map(firings -> withLaterCheck(node, firings)).orElse(node);
  }

  private static LogicalPlan admitBelowWindows(LogicalPlan operator) {
    return groupsByWindow(operator)
        ? admit(operator)
        : operator.mapChildren(AdmitRowsAtWatermark::admitBelowWindows);
  }

  private static boolean refusesSuchRows(LogicalPlan operator) {
    return StatefulRules.keepsState(operator)
        && !groupsByWindow(operator)
        && StatefulOperators.processorOf(operator).isEmpty();
  }

  /** A time window is judged by its end, which lies after each of its rows. */
  private static boolean groupsByWindow(LogicalPlan operator) {
    return operator instanceof Aggregate aggregate
        && aggregate
            .groupingExpressions()
            .exists(
                key ->
                    key.references()
                        .exists(
                            part ->
                                part.metadata().contains(TimeWindow.marker())
                                    && Watermarks.isMarked(part)));
  }

  private static Optional<SerializeFromObject> checkedFirings(LogicalPlan node) {
    return node.nodeName().equals("UpdateEventTimeWatermarkColumn")
            && node.children().head() instanceof SerializeFromObject firings
            && isOnEventTime(firings.child())
        ? Optional.of(firings)
        : Optional.empty();
  }

  /** Spark fails on a result that it would have called late, so it checks a later time too. */
  private static LogicalPlan withLaterCheck(LogicalPlan check, SerializeFromObject firings) {
    List<NamedExpression> fields = Scala.list(firings.serializer());
    int ordinal = firings.output().indexWhere(check.references()::contains, 0);
    NamedExpression later =
        Columns.named("checked_time", StatefulPlan.afterGrace(Columns.value(fields.get(ordinal))));
    return StatefulOperators.withEventTime(
        later.toAttribute(),
        Watermarks.delayOf(check.output().apply(ordinal)),
        new SerializeFromObject(Columns.concat(fields, List.of(later)), firings.child()));
  }
}
