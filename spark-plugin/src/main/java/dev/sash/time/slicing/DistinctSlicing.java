package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * Slices an aggregation with DISTINCT. The distinct arguments become further keys, so the slices
 * give each value once for each window that holds it, and Spark aggregates those. No set of values
 * is ever held, and every step spills. A count alone needs only the runs of windows that hold each
 * value.
 *
 * <p>Where DISTINCT aggregates have different arguments or a FILTER, Spark's optimiser has already
 * made two plain aggregations of them, and the lower is sliced like any other.
 */
final class DistinctSlicing {
  /** A task that counts has two longs for each window of a block: a megabyte at this overlap. */
  private static final long MOST_COUNTED_OVERLAP = 4096;

  private final List<AggregateExpression> distinct;
  private final List<AggregateExpression> others;

  /** What the DISTINCT aggregates read, by canonical form. */
  private final Map<Expression, NamedExpression> arguments = new LinkedHashMap<>();

  DistinctSlicing(List<AggregateExpression> aggregates) throws CannotSlice {
    this.distinct = aggregates.stream().filter(AggregateExpression::isDistinct).toList();
    this.others = aggregates.stream().filter(each -> !each.isDistinct()).toList();
    Set<Set<Expression>> argumentLists = new HashSet<>();
    for (AggregateExpression aggregate : distinct) {
      CopiedRows.requireDeterministic(aggregate);
      Slicing.requireNoSilentOverflow(aggregate);
      Set<Expression> own = new HashSet<>();
      for (Expression child : Scala.list(aggregate.aggregateFunction().children())) {
        Expression value = child instanceof SortOrder order ? order.child() : child;
        if (!value.foldable()) {
          own.add(value.canonicalized());
          arguments.putIfAbsent(value.canonicalized(), Columns.named("value", value));
        }
      }
      argumentLists.add(own);
      if (argumentLists.size() > 1 || aggregate.filter().isDefined()) {
        throw new CannotSlice(
            aggregate.sql() + " must see a window's DISTINCT values together",
            "Give each DISTINCT aggregate a query of its own, with WHERE in place of FILTER");
      }
    }
  }

  /** The groups and the aggregates' results. */
  LogicalPlan slice(List<NamedExpression> groups, LogicalPlan copies) throws CannotSlice {
    List<Attribute> values = arguments.values().stream().map(NamedExpression::toAttribute).toList();
    LogicalPlan rows =
        new Project(Columns.concat(Scala.list(copies.output()), arguments.values()), copies);
    Slicing<LogicalPlan> slicing =
        new Slicing<>(
            Scala.list(Columns.<NamedExpression>concat(groups, values)),
            others,
            rows,
            new PlanOperators.Logical());
    if (isOnlyACount() && slicing.grids().model().overlap() <= MOST_COUNTED_OVERLAP) {
      try {
        return SliceAggregates.fromSlices(
            new Slicing<>(groups, List.of(), rows, new PlanOperators.Logical()),
            values,
            true,
            List.of(distinct.get(0).resultAttribute()));
      } catch (CannotSlice valueIsNeededAsKey) {
        // It is the zone, or a filter on the windows reads it.
      }
    }
    return new SashDistinctAggregate(
        Scala.seq(groups.stream().map(NamedExpression::toAttribute).toList()),
        Scala.seq(values),
        slicing.mergingFunctions(),
        Scala.mapped(
            Scala.<AggregateExpression>seq(distinct),
            each -> (AggregateFunction) each.aggregateFunction().mapChildren(this::column)),
        Scala.mapped(
            Columns.<AggregateExpression>concat(others, distinct),
            AggregateExpression::resultAttribute),
        SliceAggregates.fromSlices(slicing, false));
  }

  private boolean isOnlyACount() {
    return others.isEmpty()
        && distinct.size() == 1
        && distinct.get(0).aggregateFunction() instanceof Count count
        && !count.children().exists(Expression::foldable);
  }

  private Expression column(Expression argument) {
    if (argument instanceof SortOrder) {
      return argument.mapChildren(this::column);
    }
    NamedExpression column = arguments.get(argument.canonicalized());
    return column == null ? argument : column.toAttribute();
  }
}
