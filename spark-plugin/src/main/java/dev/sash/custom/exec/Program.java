package dev.sash.custom.exec;

import dev.sash.api.Clock;
import dev.sash.custom.codec.Invocation;
import dev.sash.custom.lifecycle.Limits;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/**
 * All that a task needs to run one call. The operator's input is the row, then the key. Its output
 * is the key, the function's columns, then the aggregates.
 *
 * @param row the time, the function's columns, then whatever else the aggregates read
 */
public record Program(
    Invocation invocation,
    Clock clock,
    StructType key,
    StructType row,
    List<AggregateCall> aggregates,
    Limits limits)
    implements Serializable {

  @Override
  public String toString() {
    return "%s%s, %s".formatted(invocation.name(), invocation.constants(), aggregates);
  }
}
