package dev.sash.catalyst.plan;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.window.WindowExec;

/** Walks a physical plan past the leaves behind which Spark keeps parts of it. */
public final class PhysicalPlans {
  private PhysicalPlans() {}

  /** From the top down, with the operators of query stages and subqueries. */
  public static Stream<SparkPlan> operators(SparkPlan plan) {
    List<SparkPlan> below = new ArrayList<>(Scala.list(plan.children()));
    below.addAll(Scala.list(plan.subqueries()));
    behind(plan).ifPresent(below::add);
    return Stream.concat(Stream.of(plan), below.stream().flatMap(PhysicalPlans::operators));
  }

  /** The plan that adaptive execution keeps behind this leaf. */
  public static Optional<SparkPlan> behind(SparkPlan leaf) {
    if (leaf instanceof AdaptiveSparkPlanExec adaptive) {
      return Optional.of(adaptive.executedPlan());
    }
    return leaf instanceof QueryStageExec stage ? Optional.of(stage.plan()) : Optional.empty();
  }

  /** Whether it is Spark's operator for OVER, or computes the bounds of Spark's time windows. */
  public static boolean isSparksWindow(SparkPlan operator) {
    return operator instanceof WindowExec
        || operator
            .expressions()
            .exists(root -> root.exists(part -> timeOfSparksWindow(part).isPresent()));
  }

  /** Spark finds a window's start from the remainder of its time. {@code window_time} has none. */
  public static Optional<Expression> timeOfSparksWindow(Expression part) {
    return part instanceof Remainder
        ? Scala.optional(part.find(PreciseTimestampConversion.class::isInstance))
            .map(time -> time.children().head())
        : Optional.empty();
  }
}
