package dev.sash.custom.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Constants;
import dev.sash.custom.exec.AggregateCall;
import dev.sash.custom.exec.CurrentTimes;
import dev.sash.function.Traits;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;

/** Collects the values that the operator needs from each row, and numbers them. */
final class RowLayout {
  private final String function;
  private final List<Expression> values;
  private final List<AggregateCall> aggregates = new ArrayList<>();

  RowLayout(BoundCall call) {
    this.function = call.prettyName();
    this.values = new ArrayList<>(call.inputs());
  }

  /** The row's time, the function's columns, then whatever else the aggregates read. */
  List<Expression> values() {
    return values;
  }

  List<AggregateCall> aggregates() {
    return aggregates;
  }

  void add(AggregateExpression aggregate) {
    Expression original = aggregate.aggregateFunction();
    while (original instanceof RuntimeReplaceable replaceable) {
      original = replaceable.replacement();
    }
    if (!Traits.of(original).kind().isAggregate()) {
      throw refusal(aggregate, "Only aggregates that run in the JVM can.");
    }
    if (aggregate.children().exists(child -> child.exists(AggregateExpression.class::isInstance))) {
      throw refusal(aggregate, "Compute the inner aggregate in a subquery.");
    }
    boolean distinct = aggregate.isDistinct();

    Expression bound = original.mapChildren(child -> bind(child, distinct));
    int filter =
        Scala.optional(aggregate.filter()).map(this::ordinal).orElse(AggregateCall.NO_FILTER);
    aggregates.add(new AggregateCall((AggregateFunction) bound, distinct, filter));
  }

  /** Spark computes the arguments below the operator, so they may be any expression. */
  private Expression bind(Expression argument, boolean distinct) {
    if (argument instanceof SortOrder) {
      return argument.mapChildren(child -> bind(child, distinct));
    }
    if (argument.foldable()) {
      return CurrentTimes.areIn(argument) ? argument : Constants.fold(argument);
    }
    int ordinal = ordinal(distinct ? Columns.normalized(argument) : argument);
    return new BoundReference(ordinal, argument.dataType(), true);
  }

  private int ordinal(Expression value) {
    for (int ordinal = 0; ordinal < values.size(); ordinal++) {
      if (values.get(ordinal).semanticEquals(value)) {
        return ordinal;
      }
    }
    values.add(value);
    return values.size() - 1;
  }

  private RuntimeException refusal(AggregateExpression aggregate, String cure) {
    return Errors.analysis(
        "%s cannot stand beside window function `%s`. %s"
            .formatted(aggregate.sql(), function, cure));
  }
}
