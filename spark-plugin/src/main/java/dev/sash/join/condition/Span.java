package dev.sash.join.condition;

import dev.sash.catalyst.expression.Columns;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Which of its key's right rows a left row matches.
 *
 * @param gates conditions on the left row alone, without which it matches none
 */
public record Span(List<Bound> bounds, List<Expression> gates) {
  public List<Bound> side(boolean lower) {
    return bounds.stream().filter(bound -> bound.lower() == lower).toList();
  }

  public boolean isBounded() {
    return !side(true).isEmpty() && !side(false).isEmpty();
  }

  public Span and(Span other) {
    return new Span(
        Stream.concat(bounds.stream(), other.bounds.stream()).distinct().toList(),
        Stream.concat(gates.stream(), other.gates.stream()).distinct().toList());
  }

  /** The columns of the left side that it reads. */
  public AttributeSet references() {
    return AttributeSet.apply(Columns.concat(bounds.stream().map(Bound::value).toList(), gates));
  }
}
