package dev.sash.over;

import dev.sash.memory.RowBuffer;
import dev.sash.memory.TaskPages;
import dev.sash.over.framing.Frame;
import dev.sash.over.framing.Framing;
import dev.sash.over.framing.Partitions;
import dev.sash.over.function.Call;
import dev.sash.over.function.FrameContext;
import dev.sash.over.function.FunctionFrame;
import dev.sash.over.function.Slots;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Streams one task's sorted rows through its window functions. The caller adds rows until {@link
 * #add} says to stop, takes results while {@link #next} has any, and repeats. It is public for
 * generated code.
 */
public final class WindowOperator {
  private final TaskContext task;
  private final WindowMetrics metrics;
  private final TaskPages pages;
  private final RowBuffer rows;
  private final Partitions partitions;
  private final RowBuffer.Cursor output;
  private final List<Framing> framings;
  private final List<FunctionFrame> functions = new ArrayList<>();
  private final Slots results;

  /** The batch: its first row's position, its size, and the row that the caller is on. */
  private long first;

  private int size;
  private int index = -1;

  /**
   * Spark evaluates a row only when it is asked for, so a failure waits for its row: a LIMIT may
   * never reach it.
   */
  private @Nullable RuntimeException failure;

  private long failedRow = Long.MAX_VALUE;
  private boolean closed;

  WindowOperator(WindowTask window, ResultFields fields, TaskContext task) {
    this.task = task;
    metrics = window.metrics;
    pages = new TaskPages(task);
    rows =
        new RowBuffer(pages, window.input.size(), SQLConf.get().windowExecBufferSpillThreshold());
    partitions = new Partitions(rows, window.partitionSpec, window.input);
    output = rows.cursor();
    results = new Slots(Framing.BATCH, fields.types().size());

    Map<Frame, Framing> shared = new LinkedHashMap<>();
    int field = 0;
    for (Map.Entry<ResultFields.Group, List<Call>> group : fields.groups().entrySet()) {
      Framing framing =
          shared.computeIfAbsent(
              group.getKey().frame(),
              frame -> frame.newFraming(window.orderSpec, window.input, partitions, rows));
      FrameContext context = new FrameContext(window.input, rows, pages, framing, results, field);
      functions.addAll(group.getKey().algorithm().newFrames(group.getValue(), context));
      field += group.getValue().size();
    }
    framings = List.copyOf(shared.values());
    task.addTaskCompletionListener((TaskCompletionListener) ended -> close());
  }

  /** Takes a row, and says whether it is time to look for results. */
  public boolean add(UnsafeRow row) {

    rows.add(row);
    return (rows.size() & (Framing.BATCH - 1)) == 0;
  }

  /** No more rows will come. */
  public void finish() {
    partitions.finish();
  }

  /** Moves to the next row. If there is none, it needs more input or {@link #isClosed}. */
  public boolean next() {
    if (index + 1 < size || nextBatch()) {
      index++;
      return true;
    }
    return false;
  }

  public boolean isClosed() {
    return closed;
  }

  public UnsafeRow row() {
    return output.at(first + index);
  }

  /** The row's fields of {@link ResultFields}. */
  public Slots values() {
    return results.at(index);
  }

  private boolean nextBatch() {
    task.killTaskIfInterrupted();
    partitions.scan();
    if (size > 0) {
      releaseBatch();
    }
    if (!partitions.isFinished() && rows.size() < first + Framing.BATCH) {
      return false;
    } else if (first == rows.size()) {
      close();
      return false;
    }
    if (!findFrames()) {
      return false;
    }
    evaluateFunctions();
    size = (int) (batchEnd() - first);
    if (size == 0) {
      throw Objects.requireNonNull(failure);
    }
    return true;
  }

  private long batchEnd() {
    return Math.min(failedRow, Math.min(first + Framing.BATCH, rows.size()));
  }

  private boolean findFrames() {
    for (Framing framing : framings) {
      try {
        if (!framing.advanceTo(batchEnd())) {
          return false;
        }
      } catch (RuntimeException cause) {
        failure = cause;
        failedRow = framing.next;
      }
    }
    return true;
  }

  private void evaluateFunctions() {
    for (FunctionFrame function : functions) {
      try {
        function.evaluate(first, (int) (batchEnd() - first));
      } catch (RuntimeException cause) {
        failure = cause;
        failedRow = first + function.index;
      }
    }
  }

  private void releaseBatch() {
    first += size;
    size = 0;
    index = -1;
    if (first == failedRow) {
      throw Objects.requireNonNull(failure);
    }
    // The last row stays, to be compared with the next one's partition key.
    long needed = first - 1;
    for (Framing framing : framings) {
      needed = Math.min(needed, framing.firstNeeded());
    }
    for (FunctionFrame function : functions) {
      needed = Math.min(needed, function.firstNeeded());
    }
    rows.releaseBefore(needed);
    partitions.releaseBefore(first);
    pages.returnSurplus();
  }

  private void close() {
    if (!closed) {
      closed = true;
      metrics.rows().add(first + index + 1);
      metrics.partitions().add(partitions.count());
      metrics.peakMemory().add(pages.peakBytes());
      metrics.spillSize().add(pages.spilledBytes());
      task.taskMetrics().incPeakExecutionMemory(pages.peakBytes());
      // What the functions hold on the heap goes with the memory that paid for it.
      functions.clear();
      pages.close();
    }
  }
}
