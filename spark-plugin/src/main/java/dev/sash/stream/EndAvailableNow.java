package dev.sash.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.RunningStream;
import dev.sash.catalyst.shim.major.StatefulOperators;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Ends a stream with {@code Trigger.AvailableNow} after its first micro-batch without new data.
 *
 * <p>Spark goes on for as long as an operator asks for another micro-batch, and on processing time
 * {@code transformWithState} always asks. No other operator can need a second one without data,
 * because the watermark has not moved.
 */
public final class EndAvailableNow extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    return plan.exists(EndAvailableNow::neverRests)
        ? plan.transformUp(Scala.rule(node -> neverRests(node) ? endedIfDone(node) : node))
        : plan;
  }

  private static boolean neverRests(SparkPlan operator) {
    return StatefulOperators.processorOf(operator)
        .filter(processor -> !processor.usesEventTime())
        .isPresent();
  }

  private static SparkPlan endedIfDone(SparkPlan operator) {
    SparkSession session = operator.session();
    return RunningStream.currentId(session)
        .filter(id -> RunningStream.find(session, id).filter(EndAvailableNow::isDone).isPresent())
        .map(
            id ->
                operator.withNewChildren(
                    Scala.seqOf(
                        new SashLastBatchExec(id, operator.children().head()),
                        operator.children().last())))
        .orElse(operator);
  }

  /** A run's first micro-batch may repeat an unfinished one, and have data behind it. */
  private static boolean isDone(RunningStream stream) {
    return stream.trigger().equals(Trigger.AvailableNow())
        && !stream.isInFirstBatchOfRun()
        && !stream.batchHasNewData();
  }
}
