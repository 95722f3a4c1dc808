package dev.sash.sort;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.SparkOutOfMemoryError;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the rows of one task, and spills sorted runs when memory is short. Public for generated
 * code only.
 *
 * <p>Spark calls {@link #spill} with the task's memory manager locked, from any thread of the task.
 * Readers take that same lock, once for each block, so there is no second lock to deadlock with.
 */
public final class WindowSorter extends MemoryConsumer {
  record Metrics(SQLMetric sortTime, SQLMetric peakMemory, SQLMetric spillSize) {}

  private final TaskContext task;
  private final SortKeys keys;
  private final int fields;
  private final Metrics metrics;
  private final long maxRecordsInMemory;
  private final long maxBytesInMemory;
  private final MemoryRun inMemory;
  private final List<SpilledRun> spills = new ArrayList<>();

  /** Where the last run is read from: memory, until it is spilled in mid-read. */
  private @Nullable Run lastRun;

  /** The one thread that may spill rows that are not sorted yet: it cannot be adding one. */
  private @Nullable Thread addingThread;

  private long peakBytes;
  private long reportedSortMillis;

  WindowSorter(TaskContext task, SortKeys keys, int fields, Metrics metrics) {
    super(task.taskMemoryManager(), task.taskMemoryManager().getTungstenMemoryMode());
    this.task = task;
    this.keys = keys;
    this.fields = fields;
    this.metrics = metrics;
    SparkConf conf = SparkEnv.get().conf();
    this.maxRecordsInMemory =
        conf.getLong("spark.shuffle.spill.numElementsForceSpillThreshold", Long.MAX_VALUE);
    this.maxBytesInMemory =
        conf.getSizeAsBytes("spark.shuffle.spill.maxSizeInBytesForSpillThreshold", Long.MAX_VALUE);
    this.inMemory = new MemoryRun(this, taskMemoryManager.pageSizeBytes());
    task.addTaskCompletionListener((TaskCompletionListener) finished -> close());
  }

  public void add(UnsafeRow row) {
    UnsafeRow computedKeys = keys.compute(row);
    int recordBytes = SortRecords.sizeOf(row, computedKeys);
    if (!inMemory.hasRoomFor(recordBytes) || inMemory.size() >= maxRecordsInMemory) {
      makeRoomFor(recordBytes);
    }
    inMemory.add(
        row, computedKeys, recordBytes, keys.firstWord(computedKeys == null ? row : computedKeys));
  }

  /** Ends the input. */
  public SortedRows sort() {
    synchronized (taskMemoryManager) {
      sortInMemory();
      lastRun = inMemory;
      metrics.peakMemory().add(peakBytes);
      task.taskMetrics().incPeakExecutionMemory(peakBytes);

      List<Run> runs = new ArrayList<>();
      spills.forEach(spill -> runs.add(block -> read(() -> spill, block)));
      runs.add(block -> read(() -> Objects.requireNonNull(lastRun), block));
      return new SortedRows(runs, keys, fields);
    }
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) {
    synchronized (taskMemoryManager) {
      // Its own requests come from the middle of growing. They fail, and makeRoomFor spills.
      if (equals(trigger) || inMemory.size() == 0) {
        return 0;
      }
      long held = getUsed();
      if (lastRun != null) {
        lastRun = writeToDisk(held);
      } else if (Thread.currentThread().equals(addingThread)) {
        sortAndSpill();
      }
      return held - getUsed();
    }
  }

  /** Frees memory and files. A reader comes to an early end. */
  void close() {
    synchronized (taskMemoryManager) {
      long sortMillis = TimeUnit.NANOSECONDS.toMillis(inMemory.sortNanos());
      metrics.sortTime().add(sortMillis - reportedSortMillis);
      reportedSortMillis = sortMillis;
      inMemory.free();
      try {
        for (SpilledRun spill : spills) {
          spill.close();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      spills.clear();
    }
  }

  private void makeRoomFor(int recordBytes) {
    addingThread = Thread.currentThread();
    if (inMemory.size() >= maxRecordsInMemory
        || getUsed() >= maxBytesInMemory
        || inMemory.isAtLimit()) {
      sortAndSpill();
    }
    try {
      inMemory.makeRoomFor(recordBytes);
    } catch (SparkOutOfMemoryError refused) {
      if (inMemory.size() == 0) {
        throw refused;
      }
      sortAndSpill();
      inMemory.makeRoomFor(recordBytes);
    }
  }

  private void sortAndSpill() {
    long held = getUsed();
    sortInMemory();
    writeToDisk(held);
  }

  private void sortInMemory() {
    peakBytes = Math.max(peakBytes, getUsed());
    inMemory.sort(keys, task);
  }

  private SpilledRun writeToDisk(long heldBytes) {
    SpilledRun spill = new SpilledRun();
    spills.add(spill);
    try {
      task.taskMetrics().incDiskBytesSpilled(spill.write(inMemory, task));
    } catch (IOException e) {
      // Spark would turn an IOException into a refusal of memory, which operators catch. They
      // would carry on without the rows of this file.
      throw new UncheckedIOException(e);
    }
    task.taskMetrics().incMemoryBytesSpilled(heldBytes);
    metrics.spillSize().add(heldBytes);
    return spill;
  }

  private void read(Supplier<Run> run, Block block) throws IOException {
    task.killTaskIfInterrupted();
    synchronized (taskMemoryManager) {
      run.get().read(block);
    }
  }
}
