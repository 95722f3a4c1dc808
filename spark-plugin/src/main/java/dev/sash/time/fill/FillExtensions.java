package dev.sash.time.fill;

import dev.sash.catalyst.error.Errors;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.streaming.OutputMode;
import scala.runtime.BoxedUnit;

/** Adds gap fill to a session. */
public final class FillExtensions {
  private FillExtensions() {}

  /** Call this after installing the rules that replace aggregations of their own. */
  public static void install(SparkSessionExtensions extensions) {
    extensions.injectPostHocResolutionRule(session -> new RewriteFills());
    extensions.injectCheckRule(session -> FillExtensions::check);
    extensions.injectCheckRule(CheckFilledStreams::new);
    extensions.injectOptimizerRule(session -> new PushFiltersBelowFill());
    extensions.injectPlannerStrategy(session -> new SashFill.Strategy());
  }

  private static BoxedUnit check(LogicalPlan plan) {
    if (plan.find(RequestedFill.class::isInstance).getOrElse(() -> plan)
        instanceof RequestedFill left) {
      throw left.misplaced();
    }
    if (plan instanceof WriteToStream query
        && !query.outputMode().equals(OutputMode.Append())
        && plan.exists(operator -> FillProcessor.in(operator).isPresent())) {
      throw Errors.analysis(
          "In a stream, filling needs the append output mode, in which a window comes once it is closed.");
    }
    return BoxedUnit.UNIT;
  }
}
