package dev.sash.column;

import org.jspecify.annotations.Nullable;

/**
 * One column of a batch. A word is a whole number with its sign extended, the bits of a float or a
 * double, a small decimal's unscaled value, or one of {@link ByteValues}. A null's word is zero.
 */
public final class WordColumn {
  static final long[] NO_HEAP = {};

  /** The object, and the headers of its arrays. */
  private static final int OVERHEAD_BYTES = 96;

  public final long[] words;

  /** Absent where no value is null. */
  public final boolean @Nullable [] nulls;

  public final long[] heap;

  public WordColumn(long[] words, boolean @Nullable [] nulls) {
    this(words, nulls, NO_HEAP);
  }

  WordColumn(long[] words, boolean @Nullable [] nulls, long[] heap) {
    this.words = words;
    this.nulls = nulls;
    this.heap = heap;
  }

  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  long bytes() {
    return OVERHEAD_BYTES
        + ((long) words.length + heap.length) * Long.BYTES
        + (nulls == null ? 0 : nulls.length);
  }
}
