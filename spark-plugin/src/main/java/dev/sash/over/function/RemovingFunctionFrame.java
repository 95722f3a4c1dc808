package dev.sash.over.function;

import dev.sash.over.framing.Argument;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** For state from which a row can be removed exactly. Rows leave in the order that they entered. */
abstract class RemovingFunctionFrame extends FunctionFrame {
  private final Argument entering;
  private final Argument leaving;
  private final boolean onlyGrows;
  private long start;
  private long end;

  /** Rows in which the value is null, or that fail the call's FILTER, are passed over. */
  RemovingFunctionFrame(Call call, Expression value, FrameContext context) {
    super(context);
    entering = context.argument(call.filtered(value));
    leaving = context.argument(call.filtered(value));
    onlyGrows = call.frame().onlyGrows();
  }

  abstract void add(Argument value, long position);

  abstract void remove(Argument value, long position);

  abstract void clear();

  /** Writes to the row that the results are on. */
  abstract void write();

  @Override
  public final void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      if (starts[index] >= end) {
        clear();
        start = starts[index];
        end = start;
      }
      for (; start < starts[index]; start++) {
        if (leaving.read(start)) {
          remove(leaving, start);
        }
      }
      for (; end < ends[index]; end++) {
        if (entering.read(end)) {
          add(entering, end);
        }
      }
      results.at(index);
      write();
    }
  }

  @Override
  public final long firstNeeded() {
    return onlyGrows ? end : start;
  }
}
