package dev.sash.stream;

import dev.sash.catalyst.shim.major.LogicalNodes;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.DeduplicateWithinWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.unsafe.types.CalendarInterval;

/** What rules need to know of operators with state. */
public final class StatefulNodes {
  private StatefulNodes() {}

  /**
   * Whether Spark judges lateness by the previous micro-batch's watermark. If it does not, whatever
   * the watermark releases from one operator is late for the next.
   */
  public static boolean watermarkFollowsOperators() {
    return (Boolean) SQLConf.get().getConf(SQLConf.STATEFUL_OPERATOR_ALLOW_MULTIPLE());
  }

  /** The plan, with so many microseconds added to the delay of every watermark. */
  public static LogicalPlan delayedBy(long micros, LogicalPlan plan) {
    if (plan instanceof EventTimeWatermark watermark) {
      CalendarInterval delay = watermark.delay();
      return LogicalNodes.withDelay(
              watermark,
              new CalendarInterval(delay.months, delay.days, delay.microseconds + micros))
          .mapChildren(child -> delayedBy(micros, child));
    }
    return plan.mapChildren(child -> delayedBy(micros, child));
  }

  /** Whether a logical operator, Spark's or Sash's, has a state store. */
  public static boolean keepsState(LogicalPlan operator) {
    return operator.isStreaming()
        && (operator instanceof Aggregate
            || operator instanceof Distinct
            || operator instanceof Deduplicate
            || operator instanceof DeduplicateWithinWatermark
            || (operator instanceof Join && operator.children().forall(LogicalPlan::isStreaming))
            // The operators of users' state, whose classes differ between versions and languages.
            || operator.nodeName().contains("WithState"));
  }
}
