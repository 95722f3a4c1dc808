package dev.sash.over.spread;

import java.util.List;

/** How far frames reach beyond a task's own segments, {@code [from, to)}. */
interface Halo {
  double NEAR = 1 / 32.0;
  double FAR = 1 / 4.0;

  /** The first segment that the task must read. */
  int first(Summaries summaries, int from, int to);

  /** The segment after the last that it must read. */
  int end(Summaries summaries, int from, int to);

  /** Where a halo is likely to end, in ranges of so many rows from a range's start. */
  List<Double> margins(long rangeRows);

  /** False if the frames of this key can only be found by going through all its rows. */
  default boolean holdsFor(Summaries summaries) {
    return true;
  }

  /**
   * So many rows back, or for a positive offset, ahead.
   *
   * @param count which rows count, as for {@link Summaries#countBefore}
   */
  record ByRows(int count, long offset) implements Halo {
    @Override
    public int first(Summaries summaries, int from, int to) {
      int first = from;
      while (first > 0 && summaries.count(count, first, from) < -offset) {
        first--;
      }
      return first;
    }

    @Override
    public int end(Summaries summaries, int from, int to) {
      int end = to;
      while (end < summaries.size() && summaries.count(count, to, end) < offset) {
        end++;
      }
      return end;
    }

    /** The sample places a cut only roughly, so a margin should be well beyond the offset. */
    @Override
    public List<Double> margins(long rangeRows) {
      double side = Long.signum(offset);
      if (count != Summaries.ALL_ROWS) {
        return List.of(side * NEAR, side * FAR);
      }
      return List.of(side * (4.0 * Math.abs(offset) <= NEAR * rangeRows ? NEAR : FAR));
    }
  }
}
