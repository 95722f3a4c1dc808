package dev.sash.over.frame;

import dev.sash.operator.Argument;
import dev.sash.operator.Partitions;
import java.util.function.Supplier;

/**
 * For LAG and LEAD with IGNORE NULLS: the frame is the row so many non-null values away, or empty.
 */
final class NonNullFraming extends Framing {
  private final long offset;
  private final Argument entering;
  private final Argument leaving;

  /** There are {@code count} non-null values from {@code start} to {@code end}. */
  private long start;

  private long end;
  private long count;

  NonNullFraming(Partitions partitions, Supplier<Argument> value, long offset) {
    super(partitions);
    this.offset = offset;
    this.entering = value.get();
    this.leaving = value.get();
  }

  @Override
  void advance(long stop, long partitionStart, long partitionEnd, boolean complete) {
    if (start < partitionStart) {
      start = partitionStart;
      end = partitionStart;
      count = 0;
    }
    while (next < stop) {
      if (offset < 0) {
        lookBack();
      } else if (!lookAhead(partitionEnd, complete)) {
        return;
      }
    }
  }

  private void lookBack() {
    while (end < next) {
      count += weight(entering, end++);
    }
    while (start < end && (count > -offset || weight(leaving, start) == 0)) {
      count -= weight(leaving, start++);
    }
    found(start, count == -offset ? start + 1 : start);
  }

  private boolean lookAhead(long partitionEnd, boolean complete) {
    while (start <= next) {
      count -= start < end ? weight(leaving, start) : 0;
      end = Math.max(end, ++start);
    }
    while (count < offset && end < partitionEnd) {
      count += weight(entering, end++);
    }
    if (count < offset && !complete) {
      return false;
    }
    found(count == offset ? end - 1 : end, end);
    return true;
  }

  private static int weight(Argument value, long position) {
    return value.read(position) ? 1 : 0;
  }

  @Override
  public long firstNeeded() {
    return start;
  }
}
