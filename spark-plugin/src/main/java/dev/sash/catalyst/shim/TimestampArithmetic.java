package dev.sash.catalyst.shim;

import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.Option;

/** The expression that adds an interval to a timestamp, which Spark 4.1 renamed. */
public final class TimestampArithmetic {
  private static final String ADD_INTERVAL =
      "org.apache.spark.sql.catalyst.expressions."
          + (org.apache.spark.package$.MODULE$.SPARK_VERSION().matches("(3|4\\.0)\\..*")
              ? "TimeAdd"
              : "TimestampAddInterval");

  private TimestampArithmetic() {}

  public static boolean addsInterval(Expression expression) {
    return expression.getClass().getName().equals(ADD_INTERVAL);
  }

  public static Expression addInterval(
      Expression timestamp, Expression interval, Option<String> zone) {
    try {
      return Class.forName(ADD_INTERVAL)
          .asSubclass(Expression.class)
          .getConstructor(Expression.class, Expression.class, Option.class)
          .newInstance(timestamp, interval, zone);
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("This Spark has no " + ADD_INTERVAL, failure);
    }
  }
}
