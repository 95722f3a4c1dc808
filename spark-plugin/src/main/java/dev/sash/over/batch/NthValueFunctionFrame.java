package dev.sash.over.batch;

import dev.sash.operator.Argument;
import dev.sash.over.call.Call;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.NthValue;

/** NTH_VALUE over a frame that loses rows, in amortised O(1). */
final class NthValueFunctionFrame extends FunctionFrame {
  private final long wanted;
  private final boolean ignoresNulls;
  private final Argument value;
  private final Argument leaving;

  /** From {@code start} to {@code scanned} there are {@code found} rows that count. */
  private long start;

  private long scanned;
  private long found;

  NthValueFunctionFrame(Call call, FrameContext context) {
    super(context);
    NthValue function = (NthValue) call.function();
    wanted = ((Number) function.offset().eval(InternalRow.empty())).longValue();
    ignoresNulls = function.ignoreNulls();
    value = context.argument(function.input());
    leaving = context.argument(function.input());
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      for (; start < Math.min(starts[index], scanned); start++) {
        found -= weight(leaving, start);
      }
      start = starts[index];
      for (scanned = Math.max(scanned, start); found < wanted && scanned < ends[index]; scanned++) {
        found += weight(value, scanned);
      }
      if (found == wanted) {
        value.copy(scanned - 1, results.at(index), field);
      } else {
        results.at(index).setNullAt(field);
      }
    }
  }

  private int weight(Argument reader, long position) {
    return (!ignoresNulls || reader.read(position)) ? 1 : 0;
  }
}
