package dev.sash.function.aggregate;

import dev.sash.function.Kind;
import dev.sash.function.Traits;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInSum;
import org.apache.spark.sql.catalyst.expressions.DecimalDivideWithOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;

/** What another grouping of the rows can do to an aggregate's sums, as far as its types tell. */
public final class Overflow {
  /** Spark's sum of a decimal has so many more digits, if its type has room for them. */
  private static final int SUM_DIGITS = 10;

  private Overflow() {}

  /** Whether a part of the rows may overflow where all of them, in Spark's order, do not. */
  public static boolean isPossible(AggregateFunction function) {
    Traits traits = Traits.of(function);
    return traits.adds() && !hasRoom(traits.kind(), function.children().head().dataType());
  }

  /** Whether such a part makes the result null, with no error. */
  public static boolean mayGiveNull(AggregateFunction function) {
    // Versions of Spark keep the mode in different fields, but all show it in their expressions.
    return isPossible(function)
        && function instanceof DeclarativeAggregate steps
        && (steps.mergeExpressions().head().exists(Overflow::givesNull)
            || steps.evaluateExpression().exists(Overflow::givesNull));
  }

  private static boolean givesNull(Expression step) {
    return (step instanceof Add add && add.evalMode().equals(EvalMode.TRY()))
        || (step instanceof CheckOverflowInSum sum && sum.nullOnOverflow())
        || (step instanceof DecimalDivideWithOverflowCheck mean && mean.nullOnOverflow());
  }

  private static boolean hasRoom(Kind kind, DataType value) {
    if (!kind.is(Kind.SUM, Kind.AVERAGE)) {
      return false;
    } else if (value instanceof DecimalType decimal) {
      return decimal.precision() + SUM_DIGITS <= DecimalType.MAX_PRECISION();
    }
    return value instanceof NumericType && (kind == Kind.AVERAGE || !(value instanceof LongType));
  }
}
