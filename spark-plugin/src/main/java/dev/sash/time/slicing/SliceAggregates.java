package dev.sash.time.slicing;

import dev.sash.catalyst.Fallbacks;
import dev.sash.catalyst.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Slices the aggregations of a batch. Only slices are shuffled, however many windows they make.
 *
 * <p>It follows Spark's optimiser, which has then pruned partitions, pushed filters and joined
 * subqueries as it does for any aggregation.
 *
 * <p>This is a rewrite of the logical plan, and no planner strategy, for adaptive execution's sake:
 * it takes the rows in a shuffle for the rows of the logical operator that the shuffle came from,
 * and would drop a LIMIT, or broadcast a join, on the word of a single slice.
 */
public final class SliceAggregates extends Rule<LogicalPlan> {
  public static final SliceAggregates INSTANCE = new SliceAggregates();

  private SliceAggregates() {}

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // Spark may yet join a subquery to its query. Its turn comes with that query's.
    if (plan instanceof Subquery) {
      return plan;
    }
    return plan.transformUpWithSubqueries(Scala.rule(SliceAggregates::rewrite))
        .transformUpWithSubqueries(Scala.rule(SashCopiedRows::around));
  }

  private static LogicalPlan rewrite(LogicalPlan plan) {
    if (!(plan instanceof Aggregate aggregate) || plan.isStreaming()) {
      return plan;
    }
    if (!CopiedRows.flowOutOf(aggregate.child())) {
      return TumblingGroups.byStart(aggregate);
    }
    try {
      return slice(aggregate);
    } catch (CannotSlice reason) {
      Fallbacks.record(aggregate, String.valueOf(reason.getMessage()));
      return aggregate;
    }
  }

  private static LogicalPlan slice(Aggregate aggregate) throws CannotSlice {
    var parts = PhysicalAggregation.unapply(aggregate).get();
    SplitAggregate split =
        new SplitAggregate(Scala.list(parts._1()), Scala.list(parts._2()), aggregate.child());
    requireNoOrder(split.aggregates(), split.rows());
    boolean distinct = split.aggregates().stream().anyMatch(AggregateExpression::isDistinct);
    return new Project(
        parts._3(), distinct ? DistinctSlicing.slice(split) : split.slice(Literal.TrueLiteral()));
  }

  /** Slices merge in time order, which is as good as any other unless the query asks for one. */
  private static void requireNoOrder(List<AggregateExpression> aggregates, LogicalPlan input)
      throws CannotSlice {
    for (AggregateExpression aggregate : aggregates) {
      AggregateFunction function = aggregate.aggregateFunction();
      if ((function instanceof First || function instanceof Last || function instanceof Collect)
          && input.exists(operator -> operator instanceof Sort)) {
        throw new CannotSlice(aggregate.sql() + " depends on the order of its sorted input");
      }
    }
  }
}
