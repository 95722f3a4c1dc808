package dev.sash.operator.sort;

import dev.sash.column.BatchCodec;
import dev.sash.column.BatchList;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.memory.Reservation;
import dev.sash.memory.SpilledBatches;
import dev.sash.memory.TaskPages;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the batches of one task, and spills sorted runs when memory is short.
 *
 * <p>Any thread of the task may force a spill at any time. So all that is in memory is guarded by
 * the memory's lock, which is taken once for each batch, and the merge, which runs without it, has
 * an ordering of its own.
 */
public final class BatchSorter {
  private final TaskPages memory;
  private final Reservation reservation;
  private final BatchSchema schema;
  private final Supplier<BatchOrdering> orderings;
  private final BatchOrdering ordering;
  private final BatchCodec codec;
  private final long mostRows;
  private final long mostBytes;
  private final List<SpilledBatches> spills = new ArrayList<>();

  private BatchList unsorted;

  /** The last run, from the end of the input until it is read or spilled. */
  private @Nullable SortedBatches inMemory;

  /** What was left of the last run when it was spilled. */
  private BatchSource rest = () -> null;

  private long sortNanos;

  public BatchSorter(TaskPages memory, BatchSchema schema, Supplier<BatchOrdering> orderings) {
    this.memory = memory;
    this.reservation = memory.reservation();
    this.schema = schema;
    this.orderings = orderings;
    this.ordering = orderings.get();
    this.codec = new BatchCodec(schema);
    this.unsorted = new BatchList(schema);
    SparkConf conf = SparkEnv.get().conf();
    this.mostRows =
        Math.max(
            1, conf.getLong("spark.shuffle.spill.numElementsForceSpillThreshold", Long.MAX_VALUE));
    this.mostBytes =
        conf.getSizeAsBytes("spark.shuffle.spill.maxSizeInBytesForSpillThreshold", Long.MAX_VALUE);
    memory.onSpill(this::spill);
    memory.onClose(this::close);
  }

  public void add(ColumnBatch batch) {
    memory.checkForKill();
    synchronized (memory.lock()) {
      for (int from = 0, to; from < batch.size(); from = to) {
        if (unsorted.rows() >= mostRows
            || bytes() >= mostBytes
            || unsorted.count() == BatchList.MOST_BATCHES) {
          spill();
        }
        to = from + (int) Math.min(batch.size() - from, mostRows - unsorted.rows());
        unsorted.add(batch.slice(from, to, schema));
        reservation.resize(bytes());
      }
    }
  }

  /** Ends the input. */
  public BatchSource sorted() {
    List<BatchSource> runs = new ArrayList<>();
    synchronized (memory.lock()) {
      inMemory = new SortedBatches(unsorted, ordering, memory);
      unsorted = new BatchList(schema);
      spills.forEach(spill -> runs.add(() -> read(spill)));
    }
    runs.add(() -> read(this::nextOfLastRun));
    return runs.size() == 1 ? runs.get(0) : new MergedBatches(runs, orderings.get(), schema);
  }

  long sortNanos() {
    return sortNanos;
  }

  private long bytes() {
    return unsorted.bytes() + (long) unsorted.rows() * SortedBatches.BYTES_PER_ROW;
  }

  private @Nullable ColumnBatch read(BatchSource run) {
    memory.checkForKill();
    synchronized (memory.lock()) {
      return run.nextBatch();
    }
  }

  private @Nullable ColumnBatch nextOfLastRun() {
    ColumnBatch batch = (inMemory == null ? rest : inMemory).nextBatch();
    if (batch == null) {
      free();
    }
    return batch;
  }

  private void spill() {
    if (unsorted.rows() > 0) {
      SortedBatches run = new SortedBatches(unsorted, ordering, memory);
      spills.add(new SpilledBatches(run, codec, memory));
      sortNanos += run.sortNanos();
    } else if (inMemory != null) {
      SpilledBatches spilled = new SpilledBatches(inMemory, codec, memory);
      spills.add(spilled);
      rest = spilled;
    }
    free();
  }

  private void free() {
    sortNanos += inMemory == null ? 0 : inMemory.sortNanos();
    inMemory = null;
    unsorted = new BatchList(schema);
    reservation.resize(0);
  }

  /** A reader comes to an early end. */
  private void close() {
    free();
    spills.forEach(SpilledBatches::close);
  }
}
