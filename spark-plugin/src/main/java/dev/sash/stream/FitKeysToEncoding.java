package dev.sash.stream;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Packs the keys that Avro cannot store. This waits for the optimiser, because the encoding is the
 * checkpoint's, whatever the session said when the query was analysed.
 */
public final class FitKeysToEncoding extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.isStreaming() ? plan.transformUp(Scala.rule(StatefulPlan::withStorableKey)) : plan;
  }
}
