package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;

/** Spark 3.5 has no LISTAGG, and its MODE takes no order. */
public final class AggregateOptions {
  private AggregateOptions() {}

  public static boolean isOrderedListAgg(Expression function) {
    return false;
  }

  public static boolean ordersByOtherValues(Expression function) {
    return false;
  }

  public static boolean breaksTies(Mode mode) {
    return false;
  }

  public static boolean prefersGreatest(Mode mode) {
    return false;
  }
}
