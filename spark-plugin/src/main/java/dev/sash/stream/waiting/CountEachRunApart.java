package dev.sash.stream.waiting;

import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.stream.StatefulPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;

/** Gives each operator of a stream that starts a count of {@link WaitingRows} of its own. */
public final class CountEachRunApart extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan instanceof WriteToStream ? apart(plan) : plan;
  }

  private static LogicalPlan apart(LogicalPlan plan) {
    LogicalPlan operator = plan.mapChildren(CountEachRunApart::apart);
    return StatefulOperators.processorOf(operator).orElse(null) instanceof WaitingRows.Source source
        ? StatefulPlan.withProcessor(operator, source.forOneRun())
        : operator;
  }
}
