package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ListAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;

/** What Spark 4 added to the aggregate functions. */
public final class AggregateOptions {
  private AggregateOptions() {}

  /** LISTAGG with WITHIN GROUP. */
  public static boolean isOrderedListAgg(Expression function) {
    return function instanceof ListAgg list && list.orderingFilled();
  }

  /** LISTAGG that orders its values by something other than themselves. */
  public static boolean ordersByOtherValues(Expression function) {
    return function instanceof ListAgg list && list.needSaveOrderValue();
  }

  /** Whether the call says which of the most frequent values it wants. */
  public static boolean breaksTies(Mode mode) {
    return mode.reverseOpt().isDefined();
  }

  public static boolean prefersGreatest(Mode mode) {
    return mode.reverseOpt().contains(false);
  }
}
