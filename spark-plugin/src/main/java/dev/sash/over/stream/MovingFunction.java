package dev.sash.over.stream;

import dev.sash.stream.paged.Counter;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A function that is told of each row which enters its frame, and of each which leaves. */
abstract class MovingFunction implements StreamFunction {
  final StreamCall call;
  final PagedLog rows;
  final Counter from;
  final Counter to;

  MovingFunction(StreamCall call, PagedLog rows, KeyState state) {
    this.call = call;
    this.rows = rows;
    this.from = state.counter("from");
    this.to = state.counter("to");
  }

  /** A row enters (1) or leaves (-1). */
  abstract void change(InternalRow row, int sign);

  abstract void write(long row, @Nullable Object[] output);

  @Override
  public final void evaluate(long row, long start, long end, @Nullable Object[] output) {
    for (; from.value < Math.min(start, to.value); from.value++) {
      change(rows.get(from.value), -1);
    }
    from.value = start;
    for (to.value = Math.max(to.value, start); to.value < end; to.value++) {
      change(rows.get(to.value), 1);
    }
    write(row, output);
  }
}
