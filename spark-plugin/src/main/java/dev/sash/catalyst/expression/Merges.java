package dev.sash.catalyst.expression;

import dev.sash.catalyst.Scala;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.types.DataTypes;

/** Spark's expressions that merge two aggregation buffers, made fit for frequent use. */
public final class Merges {
  private Merges() {}

  /**
   * Spark's moments do not merge exactly with an empty buffer: the mean comes back as (mean / n) *
   * n, and equal values would get a variance. Their buffers start with the count, n.
   */
  public static List<Expression> of(DeclarativeAggregate function) {
    List<Expression> merges = Scala.list(function.mergeExpressions());
    List<AttributeReference> left = Scala.list(function.aggBufferAttributes());
    List<AttributeReference> right = Scala.list(function.inputAggBufferAttributes());
    if (left.isEmpty() || !left.get(0).name().equals("n")) {
      return merges;
    }
    return IntStream.range(0, merges.size())
        .<Expression>mapToObj(
            index ->
                new If(
                    isZero(right.get(0)),
                    left.get(index),
                    new If(isZero(left.get(0)), right.get(index), merges.get(index))))
        .toList();
  }

  private static Expression isZero(Expression count) {
    return new EqualTo(count, Literal.create(0.0, DataTypes.DoubleType));
  }
}
