package dev.sash.operator.exchange;

import dev.sash.column.BatchList;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.WordColumn;
import dev.sash.memory.Rounds;
import java.util.Arrays;

/**
 * Holds batches until each partition has a full block, and then gives the blocks partition by
 * partition. Rows keep their order. A block's last column is its partition.
 */
final class PartitionedRows implements Rounds.Round {
  /** The most that the rows of one task take, whatever the number of partitions. */
  static final long MOST_BYTES = 32 << 20;

  /** A row's old and new address, and the word that moves. Its partition took no more before. */
  private static final int BYTES_PER_ROW = 2 * Integer.BYTES + Long.BYTES;

  /** The objects around one column of one block. All blocks are made at once. */
  private static final int BYTES_PER_PIECE = 64;

  private final RowPartitions rowPartitions;
  private final BatchList held;
  private final long wantedRows;
  private final int width;

  /** Where each partition's rows end among the addresses. */
  private final int[] ends;

  private int[] partitions = {};

  private int partition;
  private int given;

  PartitionedRows(BatchSchema schema, RowPartitions rowPartitions, int count) {
    this.rowPartitions = rowPartitions;
    this.held = new BatchList(schema);
    this.wantedRows = (count == 1 ? 1L : 3L * count) * schema.mostRows() / 2;
    this.width = schema.width();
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
    return rowBytes() + (long) Math.min(held.rows(), ends.length) * width * BYTES_PER_PIECE;
  }

  private long rowBytes() {
    return held.bytes() + (long) held.rows() * BYTES_PER_ROW;
  }

  @Override
  public boolean isFull() {
    return held.rows() >= wantedRows || rowBytes() >= MOST_BYTES;
  }

  @Override
  public BatchSource finish() {
    BatchSource blocks =
        ends.length == 1 && held.count() == 1
            ? BatchSource.once(held.batch(0))
            : held.drain(addresses(), ends);
    return blocks.map(this::withPartition);
  }

  /** A stable counting sort. */
  private int[] addresses() {
    for (int row = 0; row < held.rows(); row++) {
      ends[partitions[row]]++;
    }
    for (int each = 0, start = 0; each < ends.length; each++) {
      int size = ends[each];
      ends[each] = start;
      start += size;
    }
    int[] addresses = new int[held.rows()];
    for (int number = 0, first = 0; number < held.count(); number++) {
      int size = held.batch(number).size();
      for (int row = 0; row < size; row++) {
        addresses[ends[partitions[first + row]]++] = BatchList.address(number, row);
      }
      first += size;
    }
    partitions = new int[0];
    return addresses;
  }

  private ColumnBatch withPartition(ColumnBatch block) {
    while (ends.length > 1 && given == ends[partition]) {
      partition++;
    }
    given += block.size();
    long[] number = new long[block.size()];
    Arrays.fill(number, partition);
    return block.plus(new WordColumn(number, null));
  }
}
