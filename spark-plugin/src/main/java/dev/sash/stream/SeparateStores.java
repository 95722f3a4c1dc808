package dev.sash.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.major.StatefulOperators;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Keeps Sash's operators from being given the state store of an aggregation in the same task. Spark
 * hands the store that a task last opened for reading to every later operator that writes.
 */
public final class SeparateStores extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    return plan.exists(node -> node.nodeName().endsWith("StateStoreRestore"))
        ? plan.transformUp(Scala.rule(SeparateStores::withOwnStore))
        : plan;
  }

  private static SparkPlan withOwnStore(SparkPlan operator) {
    return StatefulOperators.processorOf(operator)
        .map(processor -> new SashOwnStoreExec(processor.subject(), operator.children().head()))
        .map(input -> operator.withNewChildren(Scala.seqOf(input, operator.children().last())))
        .orElse(operator);
  }
}
