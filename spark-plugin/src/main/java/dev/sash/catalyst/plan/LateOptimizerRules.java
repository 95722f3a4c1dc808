package dev.sash.catalyst.plan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import java.util.List;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Runs a rule after Spark's optimiser has finished. Spark's rules pass no filter through an
 * operator that they do not know and look for no subquery in it, so such an operator should come
 * last.
 */
public final class LateOptimizerRules {
  private static final Rule<LogicalPlan> NO_CHANGE = new KeepPlan();

  private LateOptimizerRules() {}

  /**
   * The rule must be one object for all sessions, as a cloned session inherits it. It runs until
   * the plan stays the same, and also on each subquery alone, early, under a {@code Subquery} node.
   */
  public static void inject(SparkSessionExtensions extensions, Rule<LogicalPlan> rule) {
    // The only late hook is a list that users may overwrite. Spark calls this builder before each
    // reading of it.
    extensions.injectPreCBORule(
        session -> {
          ExperimentalMethods hooks = session.experimental();
          synchronized (hooks) {
            if (!hooks.extraOptimizations().contains(rule)) {
              hooks.extraOptimizations_$eq(
                  Columns.concat(Scala.list(hooks.extraOptimizations()), List.of(rule)));
            }
          }
          return NO_CHANGE;
        });
  }

  private static final class KeepPlan extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan;
    }
  }
}
