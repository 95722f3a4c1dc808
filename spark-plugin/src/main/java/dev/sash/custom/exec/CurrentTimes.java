package dev.sash.custom.exec;

import dev.sash.catalyst.expression.Constants;
import java.time.ZoneId;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CurrentDate;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestampLike;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.LocalTimestamp;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * {@code current_timestamp()} and its like in an aggregate's constant arguments. Spark gives them a
 * value when a query or a micro-batch starts, but does not look inside a {@link Program}.
 */
public final class CurrentTimes {
  private CurrentTimes() {}

  public static boolean areIn(Expression expression) {
    if (expression instanceof RuntimeReplaceable replaceable) {
      return areIn(replaceable.replacement());
    }
    return expression.containsPattern(TreePattern.CURRENT_LIKE())
        || expression.children().exists(CurrentTimes::areIn);
  }

  static Expression fix(Expression expression, long micros, ZoneId zone) {
    return expression.mapChildren(
        child ->
            child instanceof SortOrder
                ? fix(child, micros, zone)
                : areIn(child) ? Constants.fold(substitute(child, micros, zone)) : child);
  }

  private static Expression substitute(Expression part, long micros, ZoneId zone) {
    if (part instanceof RuntimeReplaceable replaceable) {
      return substitute(replaceable.replacement(), micros, zone);
    }
    if (part instanceof CurrentTimestampLike
        || part instanceof CurrentDate
        || part instanceof LocalTimestamp) {
      return new Cast(
          new Literal(micros, DataTypes.TimestampType),
          part.dataType(),
          Option.apply(zone.getId()));
    }
    return part.mapChildren(child -> substitute(child, micros, zone));
  }
}
