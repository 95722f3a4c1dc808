package dev.sash.catalyst;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;

/** The one place where an extension sees the physical plan of a batch and of a stream. */
public final class PhysicalRules {
  private PhysicalRules() {}

  /** The rule runs once Spark has placed shuffles and sorts, and after those injected before it. */
  public static void inject(SparkSessionExtensions extensions, Rule<SparkPlan> rule) {
    extensions.injectColumnar(
        session ->
            new ColumnarRule() {
              @Override
              public Rule<SparkPlan> preColumnarTransitions() {
                return rule;
              }
            });
  }

  /**
   * As {@link #inject}, for a rule that must see both sides of a shuffle. Adaptive execution shows
   * the other rules only one stage at a time. The rule must leave its own results alone.
   */
  public static void injectForWholePlans(SparkSessionExtensions extensions, Rule<SparkPlan> rule) {
    extensions.injectQueryStagePrepRule(session -> rule);
    inject(extensions, rule);
  }

  /** The rule runs once Spark has placed its transitions between rows and column vectors. */
  public static void injectAfterTransitions(
      SparkSessionExtensions extensions, Rule<SparkPlan> rule) {
    extensions.injectColumnar(
        session ->
            new ColumnarRule() {
              @Override
              public Rule<SparkPlan> postColumnarTransitions() {
                return rule;
              }
            });
  }
}
