package dev.sash.over;

import dev.sash.catalyst.Scala;
import dev.sash.over.function.FramedAggregate;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Makes a session evaluate every aggregate over a frame by Sash's naive algorithm. */
final class NaiveFrames extends Rule<LogicalPlan> {
  private NaiveFrames() {}

  static SparkSession forcedIn(SparkSession spark) {
    spark.experimental().extraOptimizations_$eq(Scala.seqOf(new NaiveFrames()));
    return spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformAllExpressions(
        Scala.rule(
            part ->
                part instanceof WindowExpression window
                        && window.windowFunction() instanceof AggregateExpression call
                    ? new WindowExpression(FramedAggregate.wrap(call, true), window.windowSpec())
                    : part));
  }
}
