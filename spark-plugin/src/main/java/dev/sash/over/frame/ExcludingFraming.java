package dev.sash.over.frame;

import dev.sash.operator.Partitions;
import org.jspecify.annotations.Nullable;

/**
 * EXCLUDE cuts a hole in a frame. That leaves the rows before the hole and those after it, and with
 * TIES the current row between them. Each of these pieces slides as a frame does.
 */
final class ExcludingFraming extends Framing {
  private final Framing frames;
  private final Framing holes;
  private final Piece before = newPiece();
  private final Piece after = newPiece();
  private final @Nullable Piece own;

  ExcludingFraming(Partitions partitions, Framing frames, Framing holes, boolean keepsOwnRow) {
    super(partitions);
    this.frames = frames;
    this.holes = holes;
    this.own = keepsOwnRow ? newPiece() : null;
  }

  @Override
  public Piece[] pieces() {
    return own == null ? new Piece[] {before, after} : new Piece[] {before, own, after};
  }

  @Override
  void advance(long stop, long partitionStart, long partitionEnd, boolean complete) {
    holes.advanceTo(batchStart, stop);
    try {
      frames.advanceTo(batchStart, stop);
    } finally {
      // The rows before one whose bound overflows still get their results.
      for (long known = Math.min(frames.next, holes.next); next < known; ) {
        cut((int) (next - batchStart));
      }
    }
  }

  private void cut(int index) {
    long start = frames.starts[index];
    long end = frames.ends[index];
    before.starts[index] = start;
    before.ends[index] = clamp(holes.starts[index], start, end);
    after.starts[index] = clamp(holes.ends[index], start, end);
    after.ends[index] = end;
    if (own != null) {
      own.starts[index] = clamp(next, start, end);
      own.ends[index] = clamp(next + 1, start, end);
    }
    found(start, end);
  }

  @Override
  public long firstNeeded() {
    return Math.min(frames.firstNeeded(), holes.firstNeeded());
  }

  private static long clamp(long position, long start, long end) {
    return Math.max(start, Math.min(end, position));
  }

  private static Piece newPiece() {
    return new Piece(new long[BATCH], new long[BATCH]);
  }
}
