package dev.sash.time.slicing.combine;

import dev.sash.catalyst.Columns;
import dev.sash.catalyst.Scala;
import dev.sash.grid.Grid;
import dev.sash.time.call.WindowRow;
import java.io.Serializable;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.TaskCompletionListener;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** Walks the windows of one task's slices. It jumps over the windows that hold none. */
final class WindowsOfSlices extends AbstractIterator<InternalRow> {
  record Metrics(SQLMetric slices, SQLMetric windows, SQLMetric peakMemory)
      implements Serializable {}

  private final TaskContext task = TaskContext.get();
  private final Grid grid;
  private final boolean complete;
  private final long windowsPerBlock;
  private final SortedSlices input;
  private final SliceQueue queue;
  private final SliceMemory memory = new SliceMemory(task.taskMemoryManager());
  private final Metrics metrics;
  private final UnsafeProjection output;
  private final WindowRow bounds = new WindowRow();
  private final JoinedRow group = new JoinedRow();
  private final JoinedRow row = new JoinedRow();

  private long window;
  private long lastWindow;
  private boolean found;
  private long peakMemory;

  WindowsOfSlices(
      Combination combination,
      Seq<Attribute> columns,
      Iterator<InternalRow> rows,
      Metrics metrics) {
    this.grid = combination.grid();
    this.complete = combination.complete();
    this.windowsPerBlock = SliceBlocks.windowsPerBlock(grid);
    this.input = new SortedSlices(combination, columns, rows);
    this.queue = new SliceQueue(combination.functions(), memory);
    this.metrics = metrics;
    this.output =
        UnsafeProjection.create(
            Scala.seq(Scala.list(combination.output())),
            Columns.concat(combination.series(), Scala.list(combination.produced())));
    task.addTaskCompletionListener((TaskCompletionListener) ended -> memory.close());
  }

  @Override
  public boolean hasNext() {
    while (!found) {
      queue.removeBefore(window > lastWindow ? Long.MAX_VALUE : window);
      if (queue.isEmpty()) {
        if (!input.hasSlice() && !startSeries()) {
          memory.close();
          return false;
        }
        window = Math.max(window, grid.first(input.start()));
      }
      addSlicesBefore(grid.end(window));
      found = !grid.repeats(window);
      if (!found) {
        window++;
      }
    }
    return true;
  }

  /** A series is a key's slices, and where they are shuffled, those of one block. */
  private boolean startSeries() {
    if (!input.nextSeries()) {
      return false;
    }
    window = complete ? input.series().getLong(0) * windowsPerBlock : Long.MIN_VALUE;
    lastWindow = complete ? window + windowsPerBlock - 1 : Long.MAX_VALUE;
    return true;
  }

  private void addSlicesBefore(long end) {
    while (input.hasSlice() && input.start() < end) {
      long last = grid.last(input.start());
      queue.add(input.take(), last);
      metrics.slices.add(1);
    }
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    task.killTaskIfInterrupted();
    found = false;
    Accumulator total = queue.total();
    if (memory.held() > peakMemory) {
      metrics.peakMemory.add(memory.held() - peakMemory);
      peakMemory = memory.held();
    }
    metrics.windows.add(1);
    group.apply(input.series(), bounds.of(grid, window++));
    return output.apply(row.apply(group, complete ? total.results() : total.stored()));
  }
}
