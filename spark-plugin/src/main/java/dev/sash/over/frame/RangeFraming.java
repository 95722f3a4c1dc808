package dev.sash.over.frame;

import dev.sash.operator.Partitions;
import org.jspecify.annotations.Nullable;

/**
 * RANGE frames. Both ends only move forward, and a bound is computed only when a row is compared
 * with it. Spark does the same, so a bound that steps back or overflows has the same effect.
 */
final class RangeFraming extends Framing {
  private final @Nullable RangeBound lower;
  private final @Nullable RangeBound upper;
  private long start;
  private long end;

  /** An unbounded end is null. */
  RangeFraming(Partitions partitions, @Nullable RangeBound lower, @Nullable RangeBound upper) {
    super(partitions);
    this.lower = lower;
    this.upper = upper;
  }

  @Override
  void advance(long stop, long partitionStart, long partitionEnd, boolean complete) {
    start = Math.max(start, partitionStart);
    end = Math.max(end, partitionStart);
    while (next < stop) {
      if (upper == null) {
        end = partitionEnd;
      } else {
        while (end < partitionEnd && upper.compare(end, next) <= 0) {
          end++;
        }
      }
      if (end == partitionEnd && !complete) {
        return;
      }
      while (lower != null && start < end && lower.compare(start, next) < 0) {
        start++;
      }
      found(start, end);
    }
  }

  @Override
  public long firstNeeded() {
    return lower == null ? end : start;
  }
}
