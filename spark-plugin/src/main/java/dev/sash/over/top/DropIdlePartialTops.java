package dev.sash.over.top;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;

/** A partial top-N has nothing to save where no shuffle follows it. */
public final class DropIdlePartialTops extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    return plan.transformUp(
        Scala.rule(
            operator ->
                operator instanceof SashTopExec top
                        && top.child() instanceof SashTopExec below
                        && below.isPartialOf(top)
                    ? top.withNewChildren(below.children())
                    : operator));
  }
}
