package dev.sash.operator.sort;

import dev.sash.column.BatchList;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.memory.TaskPages;
import org.jspecify.annotations.Nullable;

/** Rows that are in memory, in the order of their keys. Equal rows keep the order that they had. */
public final class SortedBatches implements BatchSource {
  /** What sorting takes for each row, and then moving it. */
  public static final int BYTES_PER_ROW = 2 * Long.BYTES;

  private final BatchSource sorted;
  private final long sortNanos;

  /** It uses the list up. */
  public SortedBatches(BatchList rows, BatchOrdering ordering, TaskPages memory) {
    long start = System.nanoTime();
    int[] addresses = KeySorter.sort(rows, ordering, memory);
    this.sortNanos = System.nanoTime() - start;
    this.sorted = rows.drain(addresses, addresses.length);
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    return sorted.nextBatch();
  }

  long sortNanos() {
    return sortNanos;
  }
}
