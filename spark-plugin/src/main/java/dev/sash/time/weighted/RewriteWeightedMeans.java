package dev.sash.time.weighted;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.SplitAggregate;
import dev.sash.time.groups.TracedWindow;
import dev.sash.time.groups.WindowTracer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Rewrites each resolved aggregation that has a {@link WeightedMean}, and refuses one elsewhere.
 */
public final class RewriteWeightedMeans extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.TIME_WINDOW())) {
      return plan;
    }
    return WindowTracer.rewrite(TumblingCall.FINDER, plan, RewriteWeightedMeans::rewrite);
  }

  private static LogicalPlan rewrite(LogicalPlan operator, WindowTracer<TumblingCall> tracer) {
    List<WeightedMean> calls =
        Scala.list(operator.expressions()).stream()
            .flatMap(Columns::descendants)
            .filter(WeightedMean.class::isInstance)
            .map(WeightedMean.class::cast)
            .toList();
    if (calls.isEmpty() || !operator.resolved()) {
      return operator;
    }
    if (!(operator instanceof Aggregate aggregate)) {
      throw calls.get(0).misplaced();
    }
    List<Expression> groups = SplitAggregate.groupsOf(aggregate);
    List<Expression> read =
        Stream.concat(groups.stream(), calls.stream().map(WeightedMean::time)).toList();
    Optional<TracedWindow<TumblingCall>> window = tracer.behind(read, aggregate.child());
    // A subquery is analysed first alone, without the common tables of its query.
    if (window.isEmpty() && tracer.lacksCommonTable(aggregate)) {
      return operator;
    }
    WeightedMean first = calls.get(0);
    TracedWindow<TumblingCall> traced = window.orElseThrow(first::misplaced);
    if (!traced.isToldBy(groups, traced.call().grids())) {
      throw groups.stream().anyMatch(traced::isReadBy)
          ? first.refusal(
              "needs a group for each window, but a cast or another function of a window may be the same for several. Group by the window, its start or its end, and compute that value in the select list.")
          : first.misplaced();
    }
    return new WeightedAggregate(aggregate, traced, first).plan().orElse(operator);
  }
}
