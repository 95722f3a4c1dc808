package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.shim.major.Collations;
import dev.sash.function.Traits;
import dev.sash.function.aggregate.DetachedFunctions;
import dev.sash.function.aggregate.Overflow;
import dev.sash.grid.FixedGrid;
import dev.sash.time.column.Grids;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import scala.collection.immutable.Seq;

/**
 * An aggregation over overlapping windows that can be computed from slices. The constructor holds
 * the conditions for that.
 *
 * <p>A slice is a stretch of time between two neighbouring window boundaries: see Li et al., "No
 * pane, no gain" (2005), and Krishnamurthy et al., "On-the-fly sharing for streamed aggregation"
 * (2006). Rows are aggregated by key and slice, and a window is a run of slices.
 */
final class Slicing<P extends QueryPlan<P>> {
  private final PlanOperators<P> operators;
  private final CopiedRows<P> input;
  private final List<NamedExpression> groups;
  private final List<AggregateExpression> aggregates;
  private final List<NamedExpression> keys = new ArrayList<>();

  /** With one of the {@link #keys()} as the zone, if rows have their own. */
  private final Grids grids;

  Slicing(
      List<NamedExpression> groups,
      List<AggregateExpression> aggregates,
      P child,
      PlanOperators<P> operators)
      throws CannotSlice {
    this.operators = operators;
    this.groups = groups;
    this.aggregates = aggregates;
    for (AggregateExpression aggregate : aggregates) {
      requireMergeable(aggregate);
      requireNoSilentOverflow(aggregate);
    }
    this.input = CopiedRows.of(child, operators);
    for (AggregateExpression aggregate : aggregates) {
      if (input.readsWindow(aggregate)) {
        throw new CannotSlice(
            aggregate.sql() + " reads its own window",
            "Use the window's bounds outside the aggregate");
      }
    }
    findKeys();
    requireConditionsOnGroups();
    this.grids = input.grids().ofColumns(keys).orElseThrow(CannotSlice::withoutZone);
  }

  private static void requireMergeable(AggregateExpression aggregate) throws CannotSlice {
    CopiedRows.requireDeterministic(aggregate);
    if (!Traits.of(aggregate.aggregateFunction()).kind().isAggregate()) {
      throw new CannotSlice(
          aggregate.sql() + " has no buffer that can be merged",
          "Use a built-in aggregate, or an Aggregator in the JVM");
    }
  }

  /** A slice, or a run of slices, may overflow where the rows in Spark's order do not. */
  static void requireNoSilentOverflow(AggregateExpression aggregate) throws CannotSlice {
    if (Overflow.mayGiveNull(aggregate.aggregateFunction())) {
      throw new CannotSlice(
          aggregate.sql() + " would be null if only a part of a window overflowed",
          "Use sum or avg in ANSI mode, or cast the value to a DECIMAL of at most 28 digits");
    }
  }

  private void findKeys() throws CannotSlice {
    Set<Integer> bounds = new HashSet<>();
    for (NamedExpression group : groups) {
      Expression value = input.inlined(Columns.value(group));
      if (value.semanticEquals(input.window())) {
        bounds.addAll(List.of(0, 1));
      } else if (value instanceof GetStructField bound
          && bound.child().semanticEquals(input.window())) {
        bounds.add(bound.ordinal());
      } else if (!input.readsWindow(value)) {
        requireSortable(value);
        keys.add(group);
      } else if (!value.references().subsetOf(input.window().references())) {
        throw new CannotSlice(
            "the group " + value.sql() + " reads both the window and the row",
            "Group by the window and the column apart");
      }
    }
    // Two calendar or cumulative windows can share a bound.
    if (bounds.size() < (input.grids().model() instanceof FixedGrid ? 1 : 2)) {
      throw new CannotSlice("a group can span several windows", "Group by the window itself");
    }
  }

  private static void requireSortable(Expression key) throws CannotSlice {
    CopiedRows.requireDeterministic(key);
    if (!RowOrdering.isOrderable(key.dataType()) || !Collations.isBinaryStable(key.dataType())) {
      throw new CannotSlice(
          "the key %s is of type %s, which cannot be sorted and compared by its bytes"
              .formatted(key.sql(), key.dataType().sql()),
          "Group by a value with no map and no collation, such as lower(name) COLLATE UTF8_BINARY");
    }
  }

  /** HAVING is pushed below the aggregation where it reads only groups. It can go back. */
  private void requireConditionsOnGroups() throws CannotSlice {
    AttributeSet known = input.window().references();
    for (NamedExpression key : keys) {
      // A normalised key no longer tells -0.0 from 0.0.
      if (key instanceof Attribute column && Columns.normalized(column).fastEquals(column)) {
        known = known.$plus$plus(column.references());
      }
    }
    for (Expression condition : input.windowConditions()) {
      if (!condition.references().subsetOf(known)) {
        throw new CannotSlice(
            "the filter " + condition.sql() + " reads both the window and the row",
            "Filter the rows before the window, and the windows after the aggregation");
      }
    }
  }

  CopiedRows<P> input() {
    return input;
  }

  List<AggregateExpression> aggregates() {
    return aggregates;
  }

  /** The groups that do not read the window. */
  List<Attribute> keys() {
    return keys.stream().map(NamedExpression::toAttribute).toList();
  }

  Grids grids() {
    return grids;
  }

  /** What to aggregate the rows by. */
  List<NamedExpression> keysAndSlice() {
    return Scala.list(Columns.concat(keys, List.of(input.slice())));
  }

  /**
   * Gives combined slices the columns that the aggregation's own groups had.
   *
   * @param windows a row for each window and key
   * @param values its columns for the aggregates
   */
  P asGroups(P windows, List<? extends NamedExpression> values) {
    List<NamedExpression> groupColumns =
        groups.stream()
            .map(
                group ->
                    keys.contains(group)
                        ? group.toAttribute()
                        : Columns.as(group.toAttribute(), input.inlined(Columns.value(group))))
            .toList();
    return operators.project(Columns.concat(groupColumns, values), windows);
  }

  /** See {@link Combination#Combination}. */
  Combination combination(
      List<Attribute> counted,
      List<Attribute> buffers,
      Optional<Attribute> block,
      boolean complete,
      List<Attribute> values) {
    return new Combination(
        grids.boundTo(Columns.concat(block.stream().toList(), keys())),
        Scala.seq(block.stream().toList()),
        Scala.seq(keys()),
        Scala.seq(counted),
        input.slice(),
        Scala.seq(buffers),
        mergingFunctions(),
        input.windowConditions().stream().reduce(And::new).orElse(Literal.TrueLiteral()),
        complete,
        Columns.concat(List.of(input.window()), values));
  }

  Seq<AggregateFunction> mergingFunctions() {
    return Scala.seq(
        aggregates.stream()
            .map(
                each ->
                    DetachedFunctions.of(
                        each.aggregateFunction(), input.rows().outputSet()::contains))
            .toList());
  }
}
