package dev.sash.exchange;

import dev.sash.catalyst.Scala;
import dev.sash.memory.column.ReadsBatches;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Keeps a vectorised scan or cache from making rows for an operator that takes batches. */
public final class ReadColumns extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    return plan.transformUp(
        Scala.rule(
            operator ->
                operator instanceof ReadsBatches
                    ? operator.mapChildren(ReadColumns::byColumn)
                    : operator));
  }

  /** The same rows, as batches if they come from column vectors. */
  public static SparkPlan byColumn(SparkPlan input) {
    SparkPlan source =
        input instanceof ProjectExec project
                && project.projectList().forall(column -> column instanceof Attribute)
            ? project.child()
            : input;
    if (source instanceof ColumnarToRowExec transition) {
      return new SashColumnsExec(input.output(), transition.child());
    }
    // A cache gives either form, so Spark places no transition above it.
    return source.supportsColumnar() && source.children().isEmpty()
        ? new SashColumnsExec(input.output(), source)
        : input;
  }
}
