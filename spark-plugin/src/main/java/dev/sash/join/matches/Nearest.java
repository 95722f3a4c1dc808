package dev.sash.join.matches;

import dev.sash.catalyst.Scala;
import dev.sash.join.condition.Sides;
import dev.sash.join.condition.Values;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * One of a left row's matches.
 *
 * @param values gives a value of the right row, which cannot fail, as one of the left row. It means
 *     nothing unless the row is found.
 */
public record Nearest(Expression found, UnaryOperator<Expression> values) {
  /** An expression of both rows, on that match. It is null where there is none. */
  public Expression valueOf(Expression value, Sides sides) {
    return Values.when(
        List.of(found),
        value.transformUp(
            Scala.rule(
                part ->
                    part instanceof Attribute && sides.isRight(part) ? values.apply(part) : part)));
  }
}
