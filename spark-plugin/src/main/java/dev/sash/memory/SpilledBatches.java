package dev.sash.memory;

import dev.sash.column.BatchCodec;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Batches in a file, which are read once and in order. */
public final class SpilledBatches implements BatchSource {
  private final BatchCodec codec;
  private final Deque<SpillFile.Block> extents;

  /** Writes what is left of the source. Readers of one codec must take turns. */
  public SpilledBatches(BatchSource source, BatchCodec codec, TaskPages memory) {
    this.codec = codec;
    this.extents =
        new ArrayDeque<>(
            memory.write(
                () -> {
                  memory.checkForKill();
                  ColumnBatch batch = source.nextBatch();
                  if (batch == null) {
                    return null;
                  }
                  memory.countSpilled(batch.bytes());
                  return codec.encode(batch, 0);
                }));
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    if (extents.isEmpty()) {
      return null;
    }
    ColumnBatch batch = codec.decode(extents.element().read());
    extents.remove().release();
    return batch;
  }

  /** Deletes what was not read. */
  public void close() {
    extents.forEach(SpillFile.Block::release);
    extents.clear();
  }
}
