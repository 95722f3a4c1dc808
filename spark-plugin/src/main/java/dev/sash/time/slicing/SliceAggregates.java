package dev.sash.time.slicing;

import dev.sash.catalyst.Columns;
import dev.sash.catalyst.Fallbacks;
import dev.sash.catalyst.Scala;
import dev.sash.grid.Grid;
import dev.sash.time.slicing.combine.Combination;
import dev.sash.time.slicing.combine.SliceBlocks;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.optimizer.DecimalAggregates;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.Option;

/**
 * Slices the aggregations of a batch. Only slices are shuffled, however many windows they make.
 *
 * <p>This is a rewrite of the logical plan, and no planner strategy, for adaptive execution's sake:
 * it takes the rows in a shuffle for the rows of the logical operator that the shuffle came from,
 * and would drop a LIMIT, or broadcast a join, on the word of a single slice.
 */
public final class SliceAggregates extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // Spark has yet to join a correlated subquery to its query, and needs its Aggregate for that.
    // Its turn comes with that query's.
    if (plan instanceof Subquery subquery && subquery.correlated()) {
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
    // This rule of Spark's comes later and would miss the aggregates. It changes how they round.
    var parts = PhysicalAggregation.unapply(DecimalAggregates.apply(aggregate)).get();
    List<AggregateExpression> aggregates = Scala.list(parts._2());
    Slicing<LogicalPlan> slicing =
        new Slicing<>(
            Scala.list(parts._1()), aggregates, aggregate.child(), new PlanOperators.Logical());
    requireNoOrder(aggregates, aggregate.child());

    CopiedRows<LogicalPlan> input = slicing.input();
    SashSliceAggregate slices =
        SashSliceAggregate.of(slicing.keysAndSlice(), aggregates, input.rows());
    Attribute block = Columns.fresh("block", SliceBlocks.TYPE, false);
    List<Attribute> results =
        aggregates.stream().map(AggregateExpression::resultAttribute).toList();
    Combination combination =
        slicing.combination(aggregates, slices.buffers(), Optional.of(block), results);
    LogicalPlan windows =
        new SashCombineSlices(combination, inBlocks(slices, input.slice(), input.grid(), block));
    return new Project(parts._3(), slicing.asGroups(windows, results));
  }

  private static LogicalPlan inBlocks(
      LogicalPlan slices, Attribute slice, Grid grid, Attribute block) {
    return new Generate(
        new SliceBlocks(slice, grid),
        Scala.seqOf(),
        false,
        Option.empty(),
        Scala.seqOf(block),
        slices);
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
