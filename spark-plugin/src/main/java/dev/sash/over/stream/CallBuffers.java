package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.FilteredAggregate;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Spark's own aggregate functions for some calls, which share one buffer. */
class CallBuffers {
  final AggregateDriver driver;
  private final int[] columns;
  private final DataType[] types;
  private InternalRow lastResults = InternalRow.empty();

  /** The further aggregates follow the calls in the buffer, and are not written. */
  CallBuffers(List<StreamCall> calls, List<FilteredAggregate> further) {
    driver =
        new AggregateDriver(
            Stream.concat(calls.stream().map(StreamCall::aggregate), further.stream()).toList(),
            Scala.seqOf());
    columns = calls.stream().mapToInt(StreamCall::column).toArray();
    types = calls.stream().map(call -> call.function().dataType()).toArray(DataType[]::new);
  }

  final StructType storedType() {
    StructType type = new StructType();
    for (DataType field : driver.layout().types()) {
      type = type.add("field" + type.size(), field);
    }
    return type;
  }

  final InternalRow stored(InternalRow buffer) {
    return driver.store(buffer).copy();
  }

  /** May use up a buffer that holds objects. */
  final void write(InternalRow buffer, @Nullable Object[] output) {
    lastResults = driver.evaluate(buffer);
    copy(lastResults, output);
  }

  /** What {@link #write} last wrote. */
  final void writeAgain(@Nullable Object[] output) {
    copy(lastResults, output);
  }

  final void copy(InternalRow results, @Nullable Object[] output) {
    for (int call = 0; call < columns.length; call++) {
      output[columns[call]] = results.get(call, types[call]);
    }
  }
}
