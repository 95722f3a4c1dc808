package dev.sash.custom.exec;

import dev.sash.catalyst.Scala;
import dev.sash.function.Kind;
import dev.sash.function.Traits;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.DistinctKey;
import dev.sash.function.aggregate.DistinctSet;
import dev.sash.function.aggregate.FilteredAggregate;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.SizeEstimator;
import org.jspecify.annotations.Nullable;

/** Runs one {@link AggregateCall} for any number of windows, in one task. */
final class CallDriver {
  /** One window's progress. */
  static final class Progress {
    private final InternalRow buffer;
    private @Nullable DistinctSet seen;
    private long seenBytes;

    private Progress(InternalRow buffer) {
      this.buffer = buffer;
    }

    long estimatedBytes() {
      return SizeEstimator.estimate(buffer)
          + (seen == null ? 0 : Math.max(seenBytes, BYTES_PER_VALUE * seen.size()));
    }
  }

  /** For a set that is too small to have declared its size. */
  private static final long BYTES_PER_VALUE = 48;

  private final AggregateDriver driver;
  private final int filter;
  private final DataType resultType;
  private final List<BoundReference> arguments;
  private final @Nullable DistinctKey distinctKey;

  /** These only read their state to give a result, and copying it would cost more than that. */
  private final boolean evaluatesInPlace;

  CallDriver(AggregateCall call) {
    AggregateFunction function = call.function();
    this.driver = new AggregateDriver(List.of(FilteredAggregate.of(function)), Scala.seqOf());
    this.filter = call.filter();
    this.resultType = function.dataType();
    this.arguments = call.arguments();
    this.distinctKey = call.distinct() ? new DistinctKey(arguments) : null;
    this.evaluatesInPlace =
        Traits.of(function).kind().is(Kind.PERCENTILE, Kind.MODE, Kind.LIST, Kind.SET);
  }

  int storedWidth() {
    return driver.layout().types().size() + (distinctKey == null ? 0 : 1);
  }

  Progress start() {
    Progress progress = new Progress(driver.newBuffer());
    if (distinctKey != null) {
      progress.seen = new DistinctSet(distinctKey, bytes -> progress.seenBytes = bytes);
    }
    return progress;
  }

  void add(Progress progress, InternalRow row) {
    if (filter != AggregateCall.NO_FILTER && (row.isNullAt(filter) || !row.getBoolean(filter))) {
      return;
    }
    if (progress.seen == null || progress.seen.add(row)) {
      driver.update(progress.buffer, row);
    }
  }

  /** After the last result, the progress is of no further use. */
  @Nullable Object result(Progress progress, boolean last) {
    InternalRow result =
        last || evaluatesInPlace ? driver.evaluate(progress.buffer) : driver.peek(progress.buffer);
    return result.get(0, resultType);
  }

  /** Returns a row of {@link AggregateCall#storedType}. */
  InternalRow store(Progress progress) {
    List<DataType> types = driver.layout().types();
    InternalRow buffer = driver.store(progress.buffer).copy();
    Object[] stored = new Object[storedWidth()];
    for (int field = 0; field < types.size(); field++) {
      stored[field] = buffer.get(field, types.get(field));
    }
    if (progress.seen != null) {
      stored[types.size()] = new GenericArrayData(progress.seen.values().toArray());
    }
    return new GenericInternalRow(stored);
  }

  Progress restore(InternalRow stored) {
    Progress progress = start();
    driver.restore(progress.buffer, stored);
    if (progress.seen != null) {
      ArrayData values = stored.getArray(driver.layout().types().size());
      int width = 1 + arguments.stream().mapToInt(BoundReference::ordinal).max().orElse(0);
      InternalRow row = new GenericInternalRow(width);
      for (int index = 0; index < values.numElements(); index++) {
        InternalRow value = values.getStruct(index, arguments.size());
        for (int field = 0; field < arguments.size(); field++) {
          BoundReference argument = arguments.get(field);
          row.update(argument.ordinal(), value.get(field, argument.dataType()));
        }
        progress.seen.add(row);
      }
    }
    return progress;
  }
}
