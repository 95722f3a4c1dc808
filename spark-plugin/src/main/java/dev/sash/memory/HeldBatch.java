package dev.sash.memory;

import dev.sash.column.BatchCodec;
import dev.sash.column.ColumnBatch;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A batch that may be moved to disk. A reader that has it keeps it until it moves on. */
final class HeldBatch extends Spillable {
  private final TaskPages memory;
  private final BatchCodec codec;
  private @Nullable ColumnBatch batch;
  private long bytes;

  HeldBatch(TaskPages memory, BatchCodec codec, ColumnBatch batch) {
    this.memory = memory;
    this.codec = codec;
    this.batch = batch;
    this.bytes = batch.bytes();
  }

  ColumnBatch get() {
    ColumnBatch loaded;
    synchronized (memory) {
      if (batch != null) {
        return batch;
      }
      loaded = codec.decode(Objects.requireNonNull(copy).read());
      batch = loaded;
      bytes = loaded.bytes();
      memory.admit(this);
    }
    memory.cover();
    return loaded;
  }

  @Override
  long bytes() {
    return bytes;
  }

  @Override
  ByteBuffer encode() {
    return codec.encode(Objects.requireNonNull(batch), 0);
  }

  @Override
  void evict() {
    batch = null;
  }
}
