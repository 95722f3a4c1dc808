package dev.sash.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Watermarks;
import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.catalyst.state.RowProcessor;
import dev.sash.stream.manifest.ManifestCheck;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.TimeWindow;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;

/**
 * Makes a row at the watermark on time, where Spark's operator would drop it. Spark is shown times
 * a microsecond later, and the row is held until the watermark has passed it.
 *
 * <p>That row leaves with the time of the last watermark. A join or a deduplication would drop it,
 * and a session would have closed. So below those, times stay as they are, and the whole stream's
 * watermark is a millisecond later instead.
 */
public final class AdmitRowsAtWatermark extends Rule<LogicalPlan> {
  private final List<ManifestCheck> manifests;

  public AdmitRowsAtWatermark(List<ManifestCheck> manifests) {
    this.manifests = manifests;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof WriteToStream query
        && plan.exists(AdmitRowsAtWatermark::isOnEventTime))) {
      return plan;
    }
    long closedTime = manifests.stream().mapToLong(each -> each.closedTime(query)).max().orElse(0);
    LogicalPlan admitted = admit(plan, closedTime);
    return admitted.exists(AdmitRowsAtWatermark::stillDropsSuchRows)
        ? StatefulNodes.delayedBy(TimeUnit.MILLISECONDS.toMicros(1), admitted)
        : admitted;
  }

  private static boolean isOnEventTime(LogicalPlan operator) {
    return StatefulOperators.processorOf(operator).filter(RowProcessor::usesEventTime).isPresent();
  }

  /** The rows of an aggregation never lie at the watermark. */
  private static boolean stillDropsSuchRows(LogicalPlan operator) {
    return isOnEventTime(operator)
        && StatefulOperators.callOf(operator).orElseThrow().grace() == 0
        && !keepsStateIn(Aggregate.class, operator);
  }

  private static boolean keepsStateIn(Class<?> type, LogicalPlan plan) {
    return plan.exists(operator -> type.isInstance(operator) && StatefulNodes.keepsState(operator));
  }

  /** For an operator whose readers accept a row at the watermark. */
  private static LogicalPlan admit(LogicalPlan operator, long closedTime) {
    if (refusesSuchRows(operator)) {
      return admitBelowWindows(operator, closedTime);
    }
    LogicalPlan node =
        operator.mapChildren(
            child ->
                child instanceof CTERelationDef
                        && operator.exists(AdmitRowsAtWatermark::refusesSuchRows)
                    ? admitBelowWindows(child, closedTime)
                    : admit(child, closedTime));
    if (isOnEventTime(node)) {
      // A join passes on an earlier watermark than the stream's, and a common table may hide one.
      boolean lags =
          keepsStateIn(Join.class, node) || node.exists(CTERelationRef.class::isInstance);
      return StatefulPlan.withGrace(node, lags ? 0 : closedTime);
    }
    return checkedFirings(node).map(firings -> withLaterCheck(node, firings)).orElse(node);
  }

  private static LogicalPlan admitBelowWindows(LogicalPlan operator, long closedTime) {
    return groupsByWindow(operator)
        ? admit(operator, closedTime)
        : operator.mapChildren(child -> admitBelowWindows(child, closedTime));
  }

  private static boolean refusesSuchRows(LogicalPlan operator) {
    return StatefulNodes.keepsState(operator)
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
                    Columns.withoutAlias(key) instanceof Attribute window
                        && window.metadata().contains(TimeWindow.marker())
                        && Watermarks.isMarked(window));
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
