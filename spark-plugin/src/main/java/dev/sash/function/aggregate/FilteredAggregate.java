package dev.sash.function.aggregate;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function as Spark analysed it, with its FILTER. Never replace its arguments by
 * stand-ins: some functions lay out their buffers by comparing them. Arguments and the filter read
 * the input through attributes or through bound references.
 */
public record FilteredAggregate(AggregateFunction function, @Nullable Expression filter)
    implements Serializable {
  public static FilteredAggregate of(AggregateFunction function) {
    return new FilteredAggregate(function, null);
  }
}
