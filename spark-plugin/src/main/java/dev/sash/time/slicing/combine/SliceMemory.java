package dev.sash.time.slicing.combine;

import org.apache.spark.errors.SparkCoreErrors;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Accounts with the task's memory manager for rows on the heap. Asking can make a sort spill. */
final class SliceMemory extends MemoryConsumer {
  /** The row's object, its array's header, and its place in a list. */
  private static final int BYTES_AROUND_A_ROW = 96;

  private static final long BYTES_PER_REQUEST = 1 << 16;

  private long held;

  SliceMemory(TaskMemoryManager manager) {
    super(manager, MemoryMode.ON_HEAP);
  }

  static long sizeOf(UnsafeRow row) {
    return (long) row.getSizeInBytes() + BYTES_AROUND_A_ROW;
  }

  boolean tryHold(long bytes) {
    long missing = held + bytes - getUsed();
    if (missing > 0 && acquireMemory(Math.max(missing, BYTES_PER_REQUEST)) < missing) {
      return false;
    }
    held += bytes;
    return true;
  }

  void hold(long bytes) {
    if (!tryHold(bytes)) {
      throw SparkCoreErrors.outOfMemoryError(bytes, getUsed() - held);
    }
  }

  /** The memory stays reserved for later rows, until another consumer needs it. */
  void release(long bytes) {
    held -= bytes;
  }

  long held() {
    return held;
  }

  void close() {
    freeMemory(getUsed());
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) {
    if (equals(trigger)) {
      return 0;
    }
    long idle = Math.max(0, getUsed() - held);
    freeMemory(idle);
    return idle;
  }
}
