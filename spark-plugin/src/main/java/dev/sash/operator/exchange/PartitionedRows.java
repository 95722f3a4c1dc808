package dev.sash.operator.exchange;

import dev.sash.column.BatchList;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.WordColumn;
import dev.sash.memory.Rounds;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Holds batches until each partition has a full block, and then gives the blocks partition by
 * partition. Rows keep their order. A block's last column is its partition.
 */
final class PartitionedRows implements Rounds.Round, BatchSource {
  /** The most that one task holds, whatever the number of partitions. */
  static final long MOST_BYTES = 32 << 20;

  /** A row's partition, in an array that doubles, and its address. */
  private static final int BYTES_PER_ROW = 3 * Integer.BYTES;

  private final RowPartitions rowPartitions;
  private final BatchList held;
  private final long wantedRows;

  /** Where each partition's rows end among the addresses. */
  private final int[] ends;

  private int[] partitions = {};
  private int[] addresses = {};
  private int partition;
  private int given;

  PartitionedRows(BatchSchema schema, RowPartitions rowPartitions, int count) {
    this.rowPartitions = rowPartitions;
    this.held = new BatchList(schema);
    this.wantedRows = (count == 1 ? 1L : 3L * count) * schema.mostRows() / 2;
    this.ends = new int[count];
  }

  @Override
  public void add(ColumnBatch batch) {
    if (partitions.length < held.rows() + batch.size()) {
      partitions = Arrays.copyOf(partitions, 2 * held.rows() + batch.size());
    }
    if (ends.length > 1) {
      rowPartitions.find(batch, partitions, held.rows());
    }
    held.add(batch);
  }

  @Override
  public long bytes() {
    return held.bytes() + (long) held.rows() * BYTES_PER_ROW;
  }

  @Override
  public boolean isFull() {
    return held.rows() >= wantedRows || bytes() >= MOST_BYTES;
  }

  /** A stable counting sort. */
  @Override
  public BatchSource finish() {
    for (int row = 0; row < held.rows(); row++) {
      ends[partitions[row]]++;
    }
    for (int each = 0, start = 0; each < ends.length; each++) {
      int size = ends[each];
      ends[each] = start;
      start += size;
    }
    addresses = new int[held.rows()];
    for (int number = 0, first = 0; number < held.count(); number++) {
      int size = held.batch(number).size();
      for (int row = 0; row < size; row++) {
        addresses[ends[partitions[first + row]]++] = BatchList.address(number, row);
      }
      first += size;
    }
    return this;
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    if (given == held.rows()) {
      return null;
    }
    while (given == ends[partition]) {
      partition++;
    }
    // Equal parts, so that a partition does not end in a block of a few rows.
    int left = ends[partition] - given;
    int parts = (left - 1) / held.rowsToGather() + 1;
    ColumnBatch block =
        left == held.rows() && held.count() == 1
            ? held.batch(0)
            : held.gather(addresses, given, given + (left - 1) / parts + 1);
    given += block.size();
    long[] number = new long[block.size()];
    Arrays.fill(number, partition);
    return block.plus(new WordColumn(number, null));
  }
}
