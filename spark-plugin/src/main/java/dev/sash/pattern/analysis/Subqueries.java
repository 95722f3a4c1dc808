package dev.sash.pattern.analysis;

import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;

/**
 * Finds the parts that Spark turns into joins. Its IN gives false for unknown, and heeds nulls only
 * right under a NOT, so the two must stay together.
 */
final class Subqueries {
  private Subqueries() {}

  /** The list of an IN is no value by itself. */
  static boolean isWhole(Expression part) {
    return part instanceof InSubquery
        || isNotIn(part)
        || (part instanceof SubqueryExpression && !(part instanceof ListQuery));
  }

  static boolean isNotIn(Expression part) {
    return part instanceof Not not && not.child() instanceof InSubquery;
  }

  static boolean isCorrelated(Expression part) {
    return part.exists(each -> each instanceof SubqueryExpression && each.children().nonEmpty());
  }

  /** Whether it only looks columns up, so that it is unknown where they are null. */
  static boolean looksUpColumns(Expression part) {
    return (isNotIn(part) ? part.children().head() : part) instanceof InSubquery in
        && in.values()
            .forall(
                value -> (value instanceof Cast cast ? cast.child() : value) instanceof Attribute);
  }

  /** Moves a NOT a step towards an IN below it, as Spark's optimiser would. */
  static Expression withNotLowered(Expression part) {
    if (!(part instanceof Not not && part.exists(InSubquery.class::isInstance))) {
      return part;
    } else if (not.child() instanceof And both) {
      return new Or(new Not(both.left()), new Not(both.right()));
    } else if (not.child() instanceof Or either) {
      return new And(new Not(either.left()), new Not(either.right()));
    }
    return not.child() instanceof Not twice ? withNotLowered(twice.child()) : part;
  }
}
