package dev.sash.memory;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Something that {@link TaskPages} moves to disk and back. Its fields are guarded by that lock. */
abstract class Spillable {
  int pins;

  /** Its copy on disk, while that is up to date. */
  SpillFile.@Nullable Block copy;

  /** What it takes while it is in memory. */
  abstract long bytes();

  abstract ByteBuffer encode();

  /** Lets go of the contents. */
  abstract void evict();

  final void forgetCopy() {
    if (copy != null) {
      copy.release();
      copy = null;
    }
  }
}
