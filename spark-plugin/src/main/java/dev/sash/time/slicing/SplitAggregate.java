package dev.sash.time.slicing;

import dev.sash.catalyst.Columns;
import dev.sash.time.slicing.combine.Combination;
import dev.sash.time.slicing.combine.SliceBlocks;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A batch's aggregation without its select list: it gives the groups, then the results. */
record SplitAggregate(
    List<NamedExpression> groups, List<AggregateExpression> aggregates, LogicalPlan rows) {
  /**
   * The same rows from slices.
   *
   * @param hasResults a condition on the keys. Where it fails, the results are null.
   */
  LogicalPlan slice(Expression hasResults) throws CannotSlice {
    Slicing<LogicalPlan> slicing =
        new Slicing<>(groups, aggregates, rows, new PlanOperators.Logical());
    CopiedRows<LogicalPlan> input = slicing.input();
    SashSliceAggregate slices =
        SashSliceAggregate.of(slicing.keysAndSlice(), aggregates, input.rows());
    Attribute block = Columns.fresh("block", SliceBlocks.TYPE, false);
    List<Attribute> results =
        aggregates.stream()
            .map(AggregateExpression::resultAttribute)
            .map(result -> hasResults.foldable() ? result : result.withNullability(true))
            .toList();
    Combination combination =
        slicing.combination(slices.buffers(), Optional.of(block), hasResults, results);
    LogicalPlan blocks = new SliceBlocks(input.slice(), input.grid()).generate(block, slices);
    return slicing.asGroups(new SashCombineSlices(combination, blocks), results);
  }
}
