package dev.sash.time.slicing;

import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.grid.Grid;
import dev.sash.memory.TaskPages;
import dev.sash.time.column.WindowRow;
import java.io.Serializable;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.TaskCompletionListener;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** Walks the windows of one task's slices. It jumps over the windows that hold none. */
final class WindowsOfSlices extends AbstractIterator<InternalRow> {
  record Metrics(SQLMetric slices, SQLMetric windows, SQLMetric peakMemory, SQLMetric spillSize)
      implements Serializable {}

  private final TaskContext task = TaskContext.get();
  private final TaskPages pages = new TaskPages(task);
  private final Function<InternalRow, Grid> gridOfSeries;
  private final boolean complete;
  private final boolean inBlocks;
  private final boolean merging;
  private final long windowsPerBlock;
  private final AggregateDriver driver;
  private final SortedSlices input;
  private final SliceQueue queue;
  private final Metrics metrics;
  private final Predicate<InternalRow> wanted;
  private final UnsafeProjection output;
  private final WindowRow bounds = new WindowRow();
  private final JoinedRow group = new JoinedRow();
  private final JoinedRow row = new JoinedRow();
  private Grid grid;
  private long window;
  private long lastWindow = -1;

  /** The last window that holds any slice read so far. */
  private long lastFilled = -1;

  private boolean found;
  private boolean closed;

  WindowsOfSlices(
      Combination combination,
      Seq<Attribute> columns,
      Iterator<InternalRow> rows,
      Metrics metrics) {
    this.grid = combination.grids().model();
    this.gridOfSeries = combination.gridOfSeries();
    this.complete = combination.complete();
    this.inBlocks = combination.inBlocks();
    this.windowsPerBlock = SliceBlocks.windowsPerBlock(grid);
    this.driver = AggregateDriver.merging(combination.functions());
    this.input = new SortedSlices(combination, driver, columns, rows);
    this.queue = new SliceQueue(driver, pages, SQLConf.get().windowExecBufferSpillThreshold());
    this.metrics = metrics;
    this.wanted = combination.wantedWindow();
    this.merging = !combination.functions().isEmpty();
    this.output = combination.outputOfWindow();
    task.addTaskCompletionListener((TaskCompletionListener) ended -> close());
  }

  @Override
  public boolean hasNext() {
    while (!found) {
      if (window > Math.min(lastWindow, lastFilled)) {
        queue.removeBefore(Long.MAX_VALUE);
        if (!input.hasSlice() && !startSeries()) {
          close();
          return false;
        }
        window = Math.max(window, grid.first(input.start()));
      } else if (merging) {
        queue.removeBefore(window);
      }
      addSlicesBefore(grid.end(window));
      group.apply(input.series(), bounds.of(grid, window));
      found = !grid.repeats(window) && wanted.test(group);
      window++;
    }
    return true;
  }

  /** A series is a key's slices, and where they are shuffled, those of one block. */
  private boolean startSeries() {
    if (!input.nextSeries()) {
      return false;
    }
    window = inBlocks ? input.series().getLong(0) * windowsPerBlock : Long.MIN_VALUE;
    grid = gridOfSeries.apply(input.series());
    lastWindow = inBlocks ? window + windowsPerBlock - 1 : Long.MAX_VALUE;
    return true;
  }

  private void addSlicesBefore(long end) {
    while (input.hasSlice() && input.start() < end) {
      lastFilled = grid.last(input.start());
      if (merging) {
        queue.add(input.take(), lastFilled);
      } else {
        input.skip();
      }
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
    metrics.windows.add(1);
    return output.apply(row.apply(group, merging ? values(queue.total()) : InternalRow.empty()));
  }

  private InternalRow values(InternalRow total) {
    return complete ? driver.evaluate(total) : driver.store(total);
  }

  private void close() {
    if (!closed) {
      closed = true;
      metrics.peakMemory.add(pages.peakBytes());
      metrics.spillSize.add(pages.spilledBytes());
      pages.close();
    }
  }
}
