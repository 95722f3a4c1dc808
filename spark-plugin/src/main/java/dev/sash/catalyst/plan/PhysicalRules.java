package dev.sash.catalyst.plan;

import java.util.List;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * The one place where an extension sees the physical plan of a batch and of a stream, with its
 * shuffles and sorts: before and after Spark places its transitions between rows and vectors.
 */
public final class PhysicalRules extends ColumnarRule {
  private final List<Rule<SparkPlan>> before;
  private final List<Rule<SparkPlan>> after;

  public PhysicalRules(List<Rule<SparkPlan>> before, List<Rule<SparkPlan>> after) {
    this.before = before;
    this.after = after;
  }

  @Override
  public Rule<SparkPlan> preColumnarTransitions() {
    return inOrder(before);
  }

  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return inOrder(after);
  }

  private static Rule<SparkPlan> inOrder(List<Rule<SparkPlan>> rules) {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        SparkPlan result = plan;
        for (Rule<SparkPlan> rule : rules) {
          result = rule.apply(result);
        }
        return result;
      }
    };
  }
}
