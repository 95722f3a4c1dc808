package dev.sash.over.plan;

import dev.sash.catalyst.Scala;
import dev.sash.over.function.FramedAggregate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Median;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileCont;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileDisc;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Wraps DISTINCT, and medians over an ordered frame, before Spark's analyser can refuse them. */
public final class AdmitFramedAggregates extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        Scala.rule(
            operator ->
                operator instanceof Window && operator.resolved()
                    ? operator.transformExpressions(Scala.rule(AdmitFramedAggregates::admit))
                    : operator));
  }

  private static Expression admit(Expression expression) {
    if (expression instanceof WindowExpression window
        && window.windowFunction() instanceof AggregateExpression aggregate
        && (aggregate.isDistinct()
            ? takesDistinct(aggregate.aggregateFunction())
            : isOrderedMedian(aggregate.aggregateFunction(), window.windowSpec()))) {
      Expression wrapped =
          new AggregateExpression(
              new FramedAggregate(
                  aggregate.aggregateFunction(),
                  aggregate.isDistinct(),
                  aggregate.aggregateFunction().prettyName()),
              aggregate.mode(),
              false,
              aggregate.filter(),
              aggregate.resultId());
      return new WindowExpression(wrapped, window.windowSpec());
    }
    return expression;
  }

  private static boolean takesDistinct(AggregateFunction function) {
    return (function instanceof Count || function instanceof Sum || function instanceof Average)
        && RowOrdering.isOrderable(function.children());
  }

  /** Spark answers these over a whole, unordered partition. */
  private static boolean isOrderedMedian(AggregateFunction function, WindowSpecDefinition window) {
    boolean whole =
        window.orderSpec().isEmpty()
            && window.frameSpecification() instanceof SpecifiedWindowFrame frame
            && frame.isUnbounded();
    return !whole
        && (function instanceof Median
            || function instanceof PercentileCont
            || function instanceof PercentileDisc);
  }
}
