package dev.sash.over.frame;

import dev.sash.operator.Partitions;

/** ROWS frames, which are arithmetic on positions. */
final class RowsFraming extends Framing {
  /** An offset past any partition's end, and far from overflow. */
  static final long UNBOUNDED = 1L << 61;

  private final long startOffset;
  private final long endOffset;

  /** The offsets are inclusive, as in SQL. */
  RowsFraming(Partitions partitions, long lower, long upper) {
    super(partitions);
    startOffset = lower;
    endOffset = upper + 1;
  }

  @Override
  void advance(long stop, long partitionStart, long partitionEnd, boolean complete) {
    long known = complete ? stop : Math.min(stop, partitionEnd - endOffset + 1);
    for (long row = next; row < known; row++) {
      long end = Math.max(partitionStart, Math.min(partitionEnd, row + endOffset));
      found(Math.max(partitionStart, Math.min(end, row + startOffset)), end);
    }
  }
}
