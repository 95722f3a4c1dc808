package dev.sash.custom.exec;

import dev.sash.api.Clock;
import dev.sash.custom.codec.Invocation;
import dev.sash.trigger.Limits;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * All that a task needs to run one call. The operator's input is the row, then the key. Its output
 * is the key, the function's columns, then the aggregates.
 *
 * @param row the time, the function's columns, then whatever else the aggregates read
 * @param spillThreshold how many rows the open windows may have accepted before they are parked
 */
public record Program(
    Invocation invocation,
    Clock clock,
    StructType key,
    StructType row,
    List<AggregateCall> aggregates,
    Limits limits,
    int spillThreshold,
    Position position)
    implements Serializable {
  /** Where the call stands in the query. Equal calls stay equal, so that Spark can reuse one. */
  public record Position(Origin origin) implements Serializable {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Position;
    }

    @Override
    public int hashCode() {
      return 0;
    }
  }

  /** Whether it needs {@link #at} before it can run. */
  public boolean readsCurrentTime() {
    return aggregates.stream().anyMatch(call -> CurrentTimes.areIn(call.function()));
  }

  /** The program for the query or micro-batch that starts at this time. */
  public Program at(long micros) {
    List<AggregateCall> fixed =
        aggregates.stream()
            .map(
                call ->
                    new AggregateCall(
                        (AggregateFunction)
                            CurrentTimes.fix(call.function(), micros, invocation.zone()),
                        call.distinct(),
                        call.filter()))
            .toList();
    return new Program(invocation, clock, key, row, fixed, limits, spillThreshold, position);
  }

  @Override
  public String toString() {
    return "%s%s, %s".formatted(invocation.name(), invocation.constants(), aggregates);
  }
}
