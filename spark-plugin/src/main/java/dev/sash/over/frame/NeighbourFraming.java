package dev.sash.over.frame;

import dev.sash.operator.Argument;
import dev.sash.operator.Partitions;

/**
 * For INTERPOLATE: the frame runs from the nearest value at or before the row to the nearest at or
 * after it. It is empty if either is missing.
 */
final class NeighbourFraming extends Framing {
  private final Argument value;
  private long previous = -1;

  /** The rows between {@code previous} and this one are null. */
  private long following;

  NeighbourFraming(Partitions partitions, Argument value) {
    super(partitions);
    this.value = value;
  }

  @Override
  void advance(long stop, long partitionStart, long partitionEnd, boolean complete) {
    while (next < stop) {
      following = Math.max(following, next);
      if (following == next && value.read(next)) {
        previous = next;
        found(next, next + 1);
      } else if (previous < partitionStart) {
        previous = -1;
        found(next, next);
      } else {
        while (following < partitionEnd && !value.read(following)) {
          following++;
        }
        if (following < partitionEnd) {
          found(previous, following + 1);
        } else if (complete) {
          previous = -1;
        } else {
          return;
        }
      }
    }
  }

  @Override
  public long firstNeeded() {
    return previous < 0 ? next : previous;
  }
}
