package dev.sash.over.stream;

import dev.sash.stream.StoredRows;
import dev.sash.stream.paged.Counter;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * NTH_VALUE over a frame that loses rows, and LAG with IGNORE NULLS over all earlier rows. Both
 * queue the values that count, so a run of nulls is neither kept nor searched.
 */
final class QueuedValues extends MovingFunction {
  private final Expression value;
  private final long wanted;
  private final boolean isLag;
  private final boolean ignoresNulls;
  private final PagedLog queue;
  private final Counter first;

  QueuedValues(StreamCall call, PagedLog rows, KeyState state) {
    super(call, rows, state);
    value = call.argument(0);
    wanted = Math.abs(((Number) call.argument(1).eval(InternalRow.empty())).longValue());
    isLag = call.method() == StreamMethod.NON_NULL_LAG;
    ignoresNulls = isLag || ((NthValue) call.function()).ignoreNulls();
    queue = state.log("values", new StructType().add("value", value.dataType()));
    first = state.counter("first");
  }

  @Override
  void change(InternalRow row, int sign) {
    Object found = value.eval(row);
    if (found == null && ignoresNulls) {
      return;
    } else if (sign > 0) {
      queue.add(StoredRows.row(found));
    }
    if (sign < 0 || (isLag && queue.end() - first.value > wanted)) {
      queue.releaseBefore(++first.value);
    }
  }

  @Override
  void write(long row, @Nullable Object[] output) {
    if (queue.end() - first.value >= wanted) {
      output[call.column()] =
          StoredRows.field(queue.get(first.value + (isLag ? 0 : wanted - 1)), 0);
    } else if (isLag) {
      output[call.column()] = call.argument(2).eval(rows.get(row));
    }
  }
}
