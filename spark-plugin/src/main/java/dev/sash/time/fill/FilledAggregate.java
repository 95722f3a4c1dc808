package dev.sash.time.fill;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.SplitAggregate;
import dev.sash.catalyst.expression.Structs;
import dev.sash.catalyst.expression.Watermarks;
import dev.sash.catalyst.shim.major.LogicalNodes;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.collection.immutable.Seq;

/**
 * Takes one aggregation apart: its groups and aggregates go below the operator that fills gaps, and
 * its select list above. In an empty window that operator gives nulls for all but the bounds and
 * the keys.
 */
final class FilledAggregate extends SplitAggregate {
  private final RequestedFill request;
  private final Attribute window;
  private final NamedExpression start;
  private final NamedExpression end;
  private final NamedExpression hasRows = Columns.named("has_rows", Literal.TrueLiteral());

  FilledAggregate(Aggregate written, RequestedFill request) {
    super(written);
    this.request = request;
    this.window = request.output().head();
    this.start = Columns.named("start", Structs.field(window, 0));
    // A stream's operator takes the one marked column for its event time.
    this.end = Columns.alias(Structs.field(window, 1), "end", Watermarks.markOf(window));
  }

  /** Empty if the aggregation is not valid, which Spark then reports in its own words. */
  Optional<LogicalPlan> plan() {
    List<Expression> groups =
        Scala.list(aggregate.groupingExpressions()).stream().map(Columns::withoutAlias).toList();
    if (groups.stream().noneMatch(window::semanticEquals)) {
      throw request.misplaced();
    }
    groups.forEach(this::addGroup);
    Fill fill =
        request
            .fill()
            .ofKeys(keys)
            .orElseThrow(
                () ->
                    request.refusal(
                        "Empty windows have no rows to take a zone from. Add the zone's column to the GROUP BY, or its whole expression if it is computed."));
    Seq<NamedExpression> selectList = selectList();

    List<NamedExpression> columns =
        Scala.list(Columns.concat(List.of(end, start, hasRows), aggregates, keys));
    LogicalPlan rows =
        LogicalNodes.aggregate(
            aggregate,
            aggregate.groupingExpressions(),
            Scala.seq(columns),
            withoutRequest(aggregate.child()));
    LogicalPlan filled =
        rows.isStreaming()
            ? FillProcessor.plan(fill, rows, keys.size(), request)
            : new SashFill(
                fill,
                Scala.mapped(
                    Columns.concat(keys, List.of(start, end)), NamedExpression::toAttribute),
                rows);
    LogicalPlan result = new Project(selectList, new Project(restored(columns, filled), filled));
    return result.missingInput().isEmpty() ? Optional.of(result) : Optional.empty();
  }

  private static LogicalPlan withoutRequest(LogicalPlan plan) {
    return plan instanceof RequestedFill
        ? plan.children().head()
        : plan.mapChildren(FilledAggregate::withoutRequest);
  }

  private void addGroup(Expression group) {
    if (group.references().contains(window)) {
      if (group.references().size() > 1) {
        throw request.refusal(
            "The group %s reads both the window and the row, so an empty window has no value for it. Compute it in an outer query."
                .formatted(group.sql()));
      }
    } else if (!RowOrdering.isOrderable(group.dataType())) {
      throw request.refusal(
          "%s of type %s cannot be a key of windows that are filled. A key must be sortable."
              .formatted(group.sql(), group.dataType().sql()));
    } else if (!group.deterministic()) {
      throw request.refusal(
          "%s cannot be a key of windows that are filled, as it is non-deterministic. Compute it in a subquery."
              .formatted(group.sql()));
    } else {
      addKey(group);
    }
  }

  @Override
  protected Expression lifted(Expression part) {
    if (part instanceof AggregateExpression call) {
      return orEmpty(((Attribute) super.lifted(call)).withNullability(true), call);
    }
    return part.foldable() ? part : super.lifted(part);
  }

  private Expression orEmpty(Attribute value, AggregateExpression call) {
    Expression empty =
        ResultOfNoRows.of(call.aggregateFunction())
            .orElseThrow(
                () ->
                    request.refusal(
                        "%s has no value for an empty window, as it does not run in the JVM."
                            .formatted(call.sql())));
    return call.nullable()
        ? new If(new IsNull(hasRows.toAttribute().withNullability(true)), empty, value)
        : new Coalesce(Scala.seqOf(value, empty));
  }

  /** The window, then the operator's other columns under the identities that they had below it. */
  private Seq<NamedExpression> restored(List<NamedExpression> columns, LogicalPlan filled) {
    List<Attribute> output = Scala.list(filled.output());
    Expression bounds = Structs.of(List.of("start", "end"), List.of(output.get(1), output.get(0)));
    return Scala.seq(
        Stream.concat(
                Stream.of(Columns.standingFor(window, bounds)),
                IntStream.range(2, columns.size())
                    .mapToObj(
                        index ->
                            Columns.as(
                                columns
                                    .get(index)
                                    .toAttribute()
                                    .withNullability(output.get(index).nullable()),
                                output.get(index))))
            .toList());
  }
}
