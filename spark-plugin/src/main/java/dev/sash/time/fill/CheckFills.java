package dev.sash.time.fill;

import dev.sash.catalyst.error.Errors;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.streaming.OutputMode;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Refuses a fill that no aggregation took, and one in a stream that does not append. */
public final class CheckFills implements Function1<LogicalPlan, BoxedUnit> {
  @Override
  public BoxedUnit apply(LogicalPlan plan) {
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
