package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;

/** Gets OVER and COUNT(DISTINCT) past Spark's checks of a stream, and plans OVER when it starts. */
public final class AdmitStreamWindows extends Rule<LogicalPlan> {
  private final CheckOverStreams manifest;

  public AdmitStreamWindows(SparkSession session) {
    manifest = new CheckOverStreams(session);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof WriteToStream query) {
      return query.mapChildren(
          child ->
              PlanStreamWindows.in(child, query.outputMode(), () -> manifest.resumption(query)));
    }
    return plan.resolveOperatorsUp(Scala.rule(AdmitStreamWindows::admit));
  }

  /** For windows that a rule makes as the stream starts. */
  public static LogicalPlan admitted(LogicalPlan plan) {
    return plan.transformUp(Scala.rule(node -> node instanceof Window ? admit(node) : node));
  }

  private static LogicalPlan admit(LogicalPlan node) {
    if (node instanceof Window window && window.resolved() && window.child().isStreaming()) {
      return new StreamFence(true, window.mapChildren(child -> new StreamFence(false, child)));
    }
    return node instanceof Aggregate aggregate && aggregate.resolved() && aggregate.isStreaming()
        ? DistinctCounts.asSets(aggregate)
        : node;
  }
}
