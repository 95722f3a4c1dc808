package dev.sash.time.slicing;

import dev.sash.catalyst.Columns;
import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * Slices an aggregation with DISTINCT, in two levels. The lower takes the distinct arguments for
 * further keys, so its slices give each value once in each window that holds it. The upper
 * aggregates those values. No set of values is ever held, and both levels spill.
 *
 * <p>Spark's optimiser has made two such levels already where the DISTINCT aggregates have
 * different arguments or a FILTER. For the rest its rewrite will not do: it would evaluate the
 * other aggregates' arguments on rows that their filters exclude.
 */
final class DistinctSlicing {
  private final SplitAggregate whole;

  /** What the DISTINCT aggregates read, by canonical form. */
  private final Map<Expression, NamedExpression> arguments = new LinkedHashMap<>();

  /** Where there are other aggregates, a row comes twice: for its value, and for those. */
  private final Attribute isValue = Columns.fresh("is_value", DataTypes.BooleanType, false);

  private DistinctSlicing(SplitAggregate whole) {
    this.whole = whole;
  }

  static LogicalPlan slice(SplitAggregate whole) throws CannotSlice {
    DistinctSlicing slicing = new DistinctSlicing(whole);
    slicing.findArguments();
    return slicing.upperLevel(slicing.lowerLevel());
  }

  private void findArguments() throws CannotSlice {
    Set<Set<Expression>> argumentLists = new HashSet<>();
    for (AggregateExpression aggregate : aggregates(true)) {
      CopiedRows.requireDeterministic(aggregate);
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
        throw new CannotSlice(aggregate.sql() + " must see a window's DISTINCT values together");
      }
    }
  }

  private List<AggregateExpression> aggregates(boolean distinct) {
    return whole.aggregates().stream().filter(each -> each.isDistinct() == distinct).toList();
  }

  /** A row for each window, key and value, and one with the results of the other aggregates. */
  private LogicalPlan lowerLevel() throws CannotSlice {
    List<Attribute> columns = Scala.list(whole.rows().output());
    List<NamedExpression> groups = new ArrayList<>(whole.groups());
    if (aggregates(false).isEmpty()) {
      arguments.values().forEach(argument -> groups.add(argument.toAttribute()));
      LogicalPlan rows = new Project(Columns.concat(columns, arguments.values()), whole.rows());
      return new SplitAggregate(groups, List.of(), rows).slice(Literal.TrueLiteral());
    }
    List<Attribute> added = new ArrayList<>(List.of(isValue));
    List<Expression> asValue = new ArrayList<>(List.of(Literal.TrueLiteral()));
    List<Expression> asRow = new ArrayList<>(List.of(Literal.FalseLiteral()));
    for (NamedExpression argument : arguments.values()) {
      added.add(argument.toAttribute().withNullability(true));
      asValue.add(Columns.value(argument));
      asRow.add(Literal.create(null, Columns.value(argument).dataType()));
    }
    groups.addAll(added);
    LogicalPlan twice =
        new Expand(
            Scala.seqOf(
                Columns.<Expression>concat(columns, asValue),
                Columns.<Expression>concat(columns, asRow)),
            Columns.concat(columns, added),
            whole.rows());
    List<AggregateExpression> others = aggregates(false).stream().map(this::ofRowsOnly).toList();
    return new SplitAggregate(groups, others, twice).slice(new Not(isValue));
  }

  private AggregateExpression ofRowsOnly(AggregateExpression aggregate) {
    Expression isRow = new Not(isValue);
    Expression filter =
        Scala.optional(aggregate.filter())
            .<Expression>map(own -> new And(isRow, own))
            .orElse(isRow);
    return new AggregateExpression(
        aggregate.aggregateFunction(),
        aggregate.mode(),
        false,
        Option.apply(filter),
        NamedExpression.newExprId());
  }

  private LogicalPlan upperLevel(LogicalPlan lower) {
    List<Attribute> groups = whole.groups().stream().map(NamedExpression::toAttribute).toList();
    List<NamedExpression> columns = new ArrayList<>(groups);
    List<AggregateExpression> others = aggregates(false);
    List<Attribute> results = Scala.list(lower.output());
    for (int index = 0; index < others.size(); index++) {
      Attribute result = results.get(results.size() - others.size() + index);
      Expression only =
          new First(result, false).toAggregateExpression(false, Option.apply(new Not(isValue)));
      columns.add(Columns.as(others.get(index).resultAttribute(), only));
    }
    Option<Expression> values = others.isEmpty() ? Option.empty() : Option.apply(isValue);
    for (AggregateExpression aggregate : aggregates(true)) {
      AggregateFunction function =
          (AggregateFunction) aggregate.aggregateFunction().mapChildren(this::column);
      columns.add(
          Columns.as(aggregate.resultAttribute(), function.toAggregateExpression(false, values)));
    }
    return new Aggregate(Scala.seq(groups), Scala.seq(columns), lower, Option.empty());
  }

  private Expression column(Expression argument) {
    if (argument instanceof SortOrder) {
      return argument.mapChildren(this::column);
    }
    NamedExpression column = arguments.get(argument.canonicalized());
    return column == null ? argument : column.toAttribute();
  }
}
