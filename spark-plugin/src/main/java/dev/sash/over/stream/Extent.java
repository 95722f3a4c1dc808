package dev.sash.over.stream;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** What decides a call's frames on a stream. Calls with equal extents share their framing. */
sealed interface Extent extends Serializable {
  /** An offset or a time that nothing reaches, far from overflow. */
  long UNBOUNDED = 1L << 61;

  /** Inclusive offsets from the current row. */
  record Rows(long lower, long upper) implements Extent {}

  /** With no lower end, frames start with their partition. */
  record Range(@Nullable Edge lower, Edge upper) implements Extent {}

  /** The row so many non-null values ahead, for LEAD with IGNORE NULLS. */
  record ValuesAhead(Expression value, long count) implements Extent {}

  /**
   * From the nearest value at or before the row to the nearest at or after it, if they may be so
   * many microseconds apart.
   */
  record Neighbours(Expression value, long maxGap) implements Extent {}

  /**
   * One end of a RANGE frame.
   *
   * @param least how many microseconds it lies after its row at least, or before it if negative
   * @param most and at most, which is another number for months, or days in some zones
   * @param calendar in that case, its time as an expression over the row
   * @param byPeers whether later ORDER BY keys decide between rows of that time
   */
  record Edge(long least, long most, @Nullable Expression calendar, boolean byPeers)
      implements Serializable {
    long time(InternalRow row) {
      return calendar == null ? row.getLong(0) + least : (Long) calendar.eval(row);
    }
  }

  /** Whether no row ever leaves a frame. */
  default boolean onlyGrows() {
    return (this instanceof Rows rows && rows.lower == -UNBOUNDED)
        || (this instanceof Range range && range.lower == null);
  }

  default boolean followsCalendar() {
    return this instanceof Range range
        && (range.upper.calendar != null || (range.lower != null && range.lower.calendar != null));
  }

  /** The longest time between a row and one in its frame, on the sides that a time bounds. */
  default long boundedReach() {
    if (this instanceof Range range) {
      return Math.max(range.lower == null ? 0 : -range.lower.least, Math.max(0, range.upper.most));
    }
    return this instanceof Neighbours neighbours && isBounded() ? neighbours.maxGap : 0;
  }

  /** Whether a time bounds both sides, so that a silent key's state goes without a timeout. */
  default boolean isBounded() {
    return (this instanceof Range range && range.lower != null)
        || (this instanceof Neighbours neighbours && neighbours.maxGap != UNBOUNDED);
  }

  /** The longest time that a row waits for its frame, if so long a silence ends a partition. */
  default long longestWait(long silence) {
    if (this instanceof Range range) {
      return Math.max(0, range.upper.most);
    } else if (this instanceof Rows rows) {
      return rows.upper <= 0
          ? 0
          : silence >= UNBOUNDED / rows.upper ? UNBOUNDED : rows.upper * silence;
    }
    return this instanceof Neighbours neighbours ? neighbours.maxGap : UNBOUNDED;
  }
}
