package dev.sash.operator.sort;

import dev.sash.column.BatchList;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.memory.TaskPages;
import org.jspecify.annotations.Nullable;

/** Rows that are in memory, in the order of their keys. Equal rows keep the order that they had. */
public final class SortedBatches implements BatchSource {
  /** What sorting takes for each row. */
  public static final int BYTES_PER_ROW = 2 * Long.BYTES;

  private final BatchList rows;
  private final KeySorter sorter;
  private final int[] addresses;
  private int position;
  private long sortNanos;

  public SortedBatches(BatchList rows, BatchOrdering ordering, TaskPages memory) {
    long start = System.nanoTime();
    this.rows = rows;
    this.sorter = new KeySorter(rows, ordering, memory);
    this.addresses = new int[Math.min(rows.rows(), ColumnBatch.MOST_ROWS)];
    this.sortNanos = System.nanoTime() - start;
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    int count = Math.min(rows.rows() - position, rows.rowsToGather());
    if (count == 0) {
      return null;
    }
    long start = System.nanoTime();
    sorter.sortUpTo(position + count);
    sortNanos += System.nanoTime() - start;
    for (int index = 0; index < count; index++) {
      addresses[index] = sorter.address(position + index);
    }
    ColumnBatch batch = rows.gather(addresses, 0, count);
    position += batch.size();
    return batch;
  }

  long sortNanos() {
    return sortNanos;
  }
}
