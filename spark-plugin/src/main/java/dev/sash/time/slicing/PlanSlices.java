package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/** Plans the logical operators of {@link SliceAggregates}. */
public final class PlanSlices extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (plan instanceof SashSliceAggregate slices) {
      return Scala.seqOf(slices.plan(input(plan)));
    }
    if (plan instanceof SashDistinctAggregate values) {
      return Scala.seqOf(values.plan(input(plan)));
    }
    if (plan instanceof SashCombineSlices windows) {
      return Scala.seqOf(new SashCombineSlicesExec(windows.combination(), input(plan)));
    }
    return plan instanceof SashCopiedRows ? Scala.seqOf(input(plan)) : Scala.seqOf();
  }

  private SparkPlan input(LogicalPlan plan) {
    return planLater(plan.children().head());
  }
}
