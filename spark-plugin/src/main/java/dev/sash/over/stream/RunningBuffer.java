package dev.sash.over.stream;

import dev.sash.stream.paged.Cell;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Any aggregate over frames that start with their partition. It stores its buffer, and no row. */
final class RunningBuffer extends MovingFunction implements Cell {
  private final CallBuffers folds;
  private final InternalRow buffer;
  private final @Nullable ArgumentTree seen;

  RunningBuffer(List<StreamCall> calls, PagedLog rows, KeyState state) {
    super(calls.get(0), rows, state);
    folds = new CallBuffers(calls, List.of());
    buffer = folds.driver.newBuffer();
    seen = call.distinct() ? new ArgumentTree(call, state, null) : null;
    state.add("buffer", this);
  }

  @Override
  void change(InternalRow row, int sign) {
    if (seen == null || seen.change(row, 1) == 1) {
      folds.driver.update(buffer, row);
    }
  }

  @Override
  void write(long row, @Nullable Object[] output) {
    folds.copy(folds.driver.peek(buffer), output);
  }

  @Override
  public DataType type() {
    return folds.storedType();
  }

  @Override
  public void load(@Nullable Object stored) {
    if (stored == null) {
      folds.driver.initialize(buffer);
    } else {
      folds.driver.restore(buffer, (InternalRow) stored);
    }
  }

  @Override
  public Object save() {
    return folds.stored(buffer);
  }
}
