package dev.sash.operator.exchange;

import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.BatchWriter;
import dev.sash.column.ColumnBatch;
import org.jspecify.annotations.Nullable;

/**
 * Joins blocks of a few rows, as many map tasks send to each of many partitions. The arrays of such
 * a block take several times the memory of its values.
 */
final class JoinedBlocks implements BatchSource {
  /** From here on, the arrays add a tenth at most. */
  private static final int ENOUGH_COLUMN_BYTES = 1 << 10;

  private final BatchSource blocks;
  private final BatchWriter writer;

  /** The block that is not used up, and its first row that is left. */
  private @Nullable ColumnBatch block;

  private int row;

  JoinedBlocks(BatchSource blocks, BatchSchema schema) {
    this.blocks = blocks;
    this.writer = new BatchWriter(schema);
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    for (boolean hasRoom = true; hasRoom; ) {
      ColumnBatch next = block == null ? blocks.nextBatch() : block;
      if (next == null || (row == 0 && next.bytes() >= (long) next.width() * ENOUGH_COLUMN_BYTES)) {
        block = writer.size() == 0 ? null : next;
        return writer.size() == 0 ? next : joined();
      }
      while (hasRoom && row < next.size()) {
        hasRoom = writer.add(next, row++);
      }
      row %= next.size();
      block = row == 0 ? null : next;
    }
    return joined();
  }

  private ColumnBatch joined() {
    return new ColumnBatch(writer.size(), writer.finish());
  }
}
