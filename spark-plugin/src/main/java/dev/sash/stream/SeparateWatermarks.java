package dev.sash.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.major.StatefulOperators;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Keeps Spark from reusing an exchange that has a watermark below it. Spark works out each
 * operator's watermark from the plan's tree, in which a reused exchange is a leaf, so the second
 * reader would have none and never fire.
 */
public final class SeparateWatermarks extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    if (!plan.exists(node -> StatefulOperators.processorOf(node).isPresent())) {
      return plan;
    }
    AtomicInteger seen = new AtomicInteger();
    return plan.transformUp(
        Scala.rule(
            node ->
                node.nodeName().equals("EventTimeWatermark") && seen.getAndIncrement() > 0
                    ? new SashBranchExec(seen.get(), node)
                    : node));
  }
}
