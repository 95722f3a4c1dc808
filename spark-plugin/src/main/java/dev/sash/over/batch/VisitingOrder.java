package dev.sash.over.batch;

import dev.sash.over.frame.Framing;
import java.util.Arrays;

/**
 * An order for a batch's rows in which one frame lies near the next, so that cursors seldom turn a
 * page. It is one pass of a bucket sort, on the end of the frames that is more scattered.
 */
final class VisitingOrder {
  private final long[] starts;
  private final long[] ends;
  private final int[] rows = new int[Framing.BATCH];
  private final int[] places = new int[Framing.BATCH + 1];

  VisitingOrder(long[] starts, long[] ends) {
    this.starts = starts;
    this.ends = ends;
  }

  /** An array that starts with each of these rows, once. The next call overwrites it. */
  int[] of(int from, int to) {
    long[] keys = travel(starts, from, to) >= travel(ends, from, to) ? starts : ends;
    long least = keys[from];
    long greatest = least;
    for (int row = from; row < to; row++) {
      least = Math.min(least, keys[row]);
      greatest = Math.max(greatest, keys[row]);
    }
    // The least shift that leaves no more buckets than rows.
    int shift = Long.SIZE - Long.numberOfLeadingZeros((greatest - least) / (to - from));
    Arrays.fill(places, 0, to - from + 1, 0);
    for (int row = from; row < to; row++) {
      places[(int) ((keys[row] - least) >> shift) + 1]++;
    }
    for (int bucket = 1; bucket < to - from; bucket++) {
      places[bucket] += places[bucket - 1];
    }
    for (int row = from; row < to; row++) {
      rows[places[(int) ((keys[row] - least) >> shift)]++] = row;
    }
    return rows;
  }

  private static long travel(long[] positions, int from, int to) {
    long distance = 0;
    for (int row = from + 1; row < to; row++) {
      distance += Math.abs(positions[row] - positions[row - 1]);
    }
    return distance;
  }
}
