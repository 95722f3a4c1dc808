package dev.sash.catalyst.filter;

import dev.sash.catalyst.Scala;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;

/**
 * Reads {@code rank <= n} and its kin. {@link Long#MAX_VALUE}, or a number near it, is no bound.
 */
public final class RankBound {
  private RankBound() {}

  /** The greatest rank for which the condition can hold, as far as its form shows. */
  public static long of(Expression condition, Predicate<Attribute> ranks) {
    if (condition instanceof And both) {
      // What is not deterministic must see every row that Spark shows it.
      return Math.min(
          of(both.left(), ranks),
          both.left().deterministic() ? of(both.right(), ranks) : Long.MAX_VALUE);
    } else if (condition instanceof Or either) {
      return Math.max(of(either.left(), ranks), of(either.right(), ranks));
    } else if (condition instanceof In in && isRank(in.value(), ranks)) {
      return Scala.list(in.list()).stream()
          .mapToLong(RankBound::number)
          .max()
          .orElse(Long.MAX_VALUE);
    } else if (!(condition instanceof BinaryComparison comparison)) {
      return Long.MAX_VALUE;
    } else if (isRank(comparison.left(), ranks)) {
      return below(comparison.symbol(), '<', number(comparison.right()));
    } else {
      return isRank(comparison.right(), ranks)
          ? below(comparison.symbol(), '>', number(comparison.left()))
          : Long.MAX_VALUE;
    }
  }

  /** Whether a condition that has this bound holds for every rank up to it. */
  public static boolean keepsAllUpTo(Expression condition, long bound) {
    return condition instanceof BinaryComparison comparison
        && (bound == 1 || !(comparison instanceof EqualTo || comparison instanceof EqualNullSafe));
  }

  private static long below(String symbol, char less, long number) {
    if (symbol.equals(String.valueOf(less))) {
      return number - 1;
    }
    return List.of(less + "=", "=", "<=>").contains(symbol) ? number : Long.MAX_VALUE;
  }

  private static boolean isRank(Expression value, Predicate<Attribute> ranks) {
    return value instanceof Attribute column && ranks.test(column);
  }

  private static long number(Expression value) {
    return value instanceof Literal literal && literal.value() instanceof Integer whole
        ? whole
        : Long.MAX_VALUE;
  }
}
