package dev.sash.over.function;

import dev.sash.aggregate.FilteredAggregate;
import dev.sash.catalyst.Projections;
import dev.sash.catalyst.Scala;
import dev.sash.over.framing.Frame;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.AggregateWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import scala.runtime.BoxedUnit;

/**
 * One window function with its frame.
 *
 * @param function without the wrappers that carry {@code filter} and {@code distinct}
 * @param onlySash whether stock Spark would have refused the call
 */
public record Call(
    WindowExpression window,
    Expression function,
    Optional<Expression> filter,
    boolean distinct,
    boolean onlySash) {

  static Call of(WindowExpression window) {
    if (!(window.windowFunction() instanceof AggregateExpression aggregate)) {
      return new Call(window, window.windowFunction(), Optional.empty(), false, false);
    }
    Optional<Expression> filter = Scala.optional(aggregate.filter());
    return aggregate.aggregateFunction() instanceof FramedAggregate framed
        ? new Call(window, framed.function(), filter, framed.distinct(), true)
        : new Call(window, aggregate.aggregateFunction(), filter, false, false);
  }

  /** The calls in some of an operator's result expressions, each once. */
  public static List<Call> in(List<? extends NamedExpression> results) {
    Set<WindowExpression> windows = new LinkedHashSet<>();
    for (NamedExpression result : results) {
      ((Expression) result)
          .foreach(
              expression -> {
                if (expression instanceof WindowExpression window) {
                  windows.add(window);
                }
                return BoxedUnit.UNIT;
              });
    }
    return windows.stream().map(Call::of).toList();
  }

  public Frame frame() {
    return Frame.of(window);
  }

  FilteredAggregate aggregate() {
    return new FilteredAggregate((AggregateFunction) function, filter.orElse(null));
  }

  List<Expression> arguments() {
    return Scala.list(function.children());
  }

  /** The value in the rows that pass the FILTER, and null in the others. */
  Expression filtered(Expression value) {
    return Projections.when(filter, value);
  }

  /** The call and its frame, for people. */
  public String describe() {
    String call =
        window
            .windowFunction()
            .transform(
                Scala.rule(
                    node ->
                        node instanceof Attribute column
                            ? column.withQualifier(Scala.seqOf())
                            : node))
            .sql();
    return (function instanceof AggregateWindowFunction && !(function instanceof NthValue))
            || function instanceof FrameLessOffsetWindowFunction
        ? call
        : call + " " + describe((SpecifiedWindowFrame) window.windowSpec().frameSpecification());
  }

  private static String describe(SpecifiedWindowFrame frame) {
    return "%s BETWEEN %s AND %s"
        .formatted(frame.frameType().sql(), describe(frame.lower()), describe(frame.upper()));
  }

  /** Spark prints 3 PRECEDING as -3 FOLLOWING. */
  private static String describe(Expression bound) {
    String sql = bound.sql();
    if (bound instanceof SpecialFrameBoundary) {
      return sql;
    }
    String magnitude = sql.replaceFirst("^(INTERVAL ')?-", "$1");
    return magnitude + (magnitude.equals(sql) ? " FOLLOWING" : " PRECEDING");
  }
}
