package dev.sash.over.function;

import dev.sash.aggregate.DistinctSet;
import dev.sash.memory.BatchBuffer;
import dev.sash.over.framing.Argument;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** For state from which a row can be removed exactly. Rows leave in the order that they entered. */
public abstract class RemovingFunctionFrame extends FunctionFrame {
  /** The frame that the state is of. */
  protected long start;

  protected long end;

  private final Argument entering;
  private final Argument leaving;
  private final BatchBuffer.Cursor enteringRows;
  private final BatchBuffer.Cursor leavingRows;
  private final @Nullable DistinctSet distinct;
  private final boolean onlyGrows;

  /**
   * Rows in which the value is null, or that fail the call's FILTER, are passed over. With
   * DISTINCT, a value is added for its first row in the frame and removed for its last.
   */
  protected RemovingFunctionFrame(Call call, Expression value, FrameContext context) {
    super(context);
    entering = context.argument(call.filtered(value));
    leaving = context.argument(call.filtered(value));
    enteringRows = context.rows().cursor();
    leavingRows = context.rows().cursor();
    distinct = call.distinct() ? context.distinctSet(call) : null;
    onlyGrows = call.frame().onlyGrows();
  }

  protected abstract void add(Argument value, long position);

  protected abstract void remove(Argument value, long position);

  protected abstract void clear();

  /** Writes to the row that the results are on. If nothing changed, the last result stands. */
  protected abstract void write(boolean changed);

  protected final boolean isDistinct() {
    return distinct != null;
  }

  protected final InternalRow enteringRow(long position) {
    return enteringRows.at(position);
  }

  protected final InternalRow leavingRow(long position) {
    return leavingRows.at(position);
  }

  @Override
  public final void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      boolean changed = starts[index] >= end;
      if (changed) {
        restart();
      }
      for (; start < starts[index]; start++) {
        if (leaving.read(start) && (distinct == null || distinct.remove(leavingRow(start)))) {
          remove(leaving, start);
          changed = true;
        }
      }
      for (; end < ends[index]; end++) {
        if (entering.read(end) && (distinct == null || distinct.add(enteringRow(end)))) {
          add(entering, end);
          changed = true;
        }
      }
      results.at(index);
      write(changed);
    }
  }

  @Override
  public long firstNeeded() {
    return onlyGrows ? end : start;
  }

  private void restart() {
    clear();
    if (distinct != null) {
      distinct.clear();
    }
    start = starts[index];
    end = start;
  }
}
