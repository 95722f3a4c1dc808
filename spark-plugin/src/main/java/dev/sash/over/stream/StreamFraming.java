package dev.sash.over.stream;

import dev.sash.stream.KeyAlarm;
import dev.sash.stream.paged.Counter;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;

/** Finds each row's frame in turn, as soon as the rows so far and the watermark decide it. */
abstract class StreamFraming {
  final PagedLog rows;
  final Counter start;
  final Counter end;

  /** Whether only a later row, or the idle key timeout, ends a wait. */
  final boolean waitsForRows;

  private final boolean onlyGrows;

  private StreamFraming(Extent extent, PagedLog rows, Counter start, Counter end) {
    this.rows = rows;
    this.start = start;
    this.end = end;
    this.waitsForRows = extent.longestWait(Extent.UNBOUNDED) == Extent.UNBOUNDED;
    this.onlyGrows = extent.onlyGrows();
  }

  static StreamFraming of(Extent extent, PagedLog rows, BaseOrdering order, KeyState state) {
    if (extent instanceof Extent.Range range) {
      return new ByRange(range, rows, order, state);
    } else if (extent instanceof Extent.Neighbours neighbours) {
      return new ByNeighbours(neighbours, rows, state);
    }
    return extent instanceof Extent.Rows offsets
        ? new ByRows(offsets, rows)
        : new ByValues((Extent.ValuesAhead) extent, rows, state);
  }

  /**
   * Whether the row's frame is now known. It may be asked again for the same row.
   *
   * @param horizon every row up to this time has come
   * @param complete no further row is waited for
   */
  abstract boolean find(long row, long horizon, boolean complete);

  /** The horizon at which a frame that was not found will be, even if no row comes. */
  long dueTime(long row) {
    return KeyAlarm.NEVER;
  }

  /** Finds its place in rows that it has not seen, by finding the frames of those that came out. */
  void catchUp(long emitted) {
    start.value = onlyGrows ? 0 : rows.start();
    end.value = rows.start();
    for (long row = rows.start(); row < emitted; row++) {
      find(row, KeyAlarm.NEVER, true);
    }
  }

  /** The first row that this or its functions may read again. */
  final long firstNeeded() {
    return onlyGrows ? end.value : start.value;
  }

  private static final class ByRows extends StreamFraming {
    private final Extent.Rows offsets;

    ByRows(Extent.Rows offsets, PagedLog rows) {
      super(offsets, rows, new Counter(), new Counter());
      this.offsets = offsets;
    }

    @Override
    boolean find(long row, long horizon, boolean complete) {
      long wanted = row + offsets.upper() + 1;
      end.value = Math.max(0, Math.min(rows.end(), wanted));
      start.value = Math.max(0, Math.min(end.value, row + offsets.lower()));
      return complete || wanted <= rows.end();
    }
  }

  /** As in a batch, neither end steps back, though adding months to a later time may. */
  private static final class ByRange extends StreamFraming {
    private final Extent.Range range;
    private final BaseOrdering order;

    ByRange(Extent.Range range, PagedLog rows, BaseOrdering order, KeyState state) {
      super(range, rows, state.counter("start"), state.counter("end"));
      this.range = range;
      this.order = order;
    }

    @Override
    boolean find(long row, long horizon, boolean complete) {
      InternalRow current = rows.get(row);
      long last = range.upper().time(current);
      while (end.value < rows.end() && compare(end.value, range.upper(), last, current) <= 0) {
        end.value++;
      }
      if (end.value == rows.end() && !complete && horizon < last) {
        return false;
      }
      Extent.Edge lower = range.lower();
      if (lower != null) {
        long first = lower.time(current);
        while (start.value < end.value && compare(start.value, lower, first, current) < 0) {
          start.value++;
        }
      }
      return true;
    }

    @Override
    long dueTime(long row) {
      return range.upper().time(rows.get(row));
    }

    private int compare(long position, Extent.Edge edge, long time, InternalRow current) {
      InternalRow candidate = rows.get(position);
      return edge.byPeers()
          ? order.compare(candidate, current)
          : Long.compare(candidate.getLong(0), time);
    }
  }

  private static final class ByValues extends StreamFraming {
    private final Extent.ValuesAhead ahead;

    /** There are {@code count} values from {@code from} to the end. */
    private final Counter from;

    private final Counter count;

    ByValues(Extent.ValuesAhead ahead, PagedLog rows, KeyState state) {
      super(ahead, rows, new Counter(), state.counter("end"));
      this.ahead = ahead;
      this.from = state.counter("from");
      this.count = state.counter("count");
    }

    @Override
    boolean find(long row, long horizon, boolean complete) {
      if (from.value == row) {
        count.value -= row < end.value ? weight(row) : 0;
        end.value = Math.max(end.value, ++from.value);
      }
      while (count.value < ahead.count() && end.value < rows.end()) {
        count.value += weight(end.value++);
      }
      boolean found = count.value == ahead.count();
      start.value = found ? end.value - 1 : end.value;
      return found || complete;
    }

    @Override
    void catchUp(long emitted) {
      from.value = emitted;
      end.value = emitted;
    }

    private int weight(long position) {
      return ahead.value().eval(rows.get(position)) == null ? 0 : 1;
    }
  }

  private static final class ByNeighbours extends StreamFraming {
    private final Extent.Neighbours neighbours;

    /** The row after the last value so far, or 0 if no line can start at that. */
    private final Counter afterValue;

    /** The rows from the current one up to this one are null. */
    private final Counter following;

    ByNeighbours(Extent.Neighbours neighbours, PagedLog rows, KeyState state) {
      super(neighbours, rows, new Counter(), new Counter());
      this.neighbours = neighbours;
      this.afterValue = state.counter("after_value");
      this.following = state.counter("following");
    }

    @Override
    boolean find(long row, long horizon, boolean complete) {
      if (hasValue(row)) {
        afterValue.value = row + 1;
        return found(row, row + 1);
      } else if (afterValue.value > 0) {
        following.value = Math.max(following.value, row);
        while (following.value < rows.end() && !hasValue(following.value)) {
          following.value++;
        }
        if (following.value < rows.end()) {
          return found(afterValue.value - 1, following.value + 1);
        } else if (!complete && horizon < dueTime(row)) {
          return false;
        }
        afterValue.value = 0;
      }
      return found(row, row);
    }

    @Override
    long dueTime(long row) {
      return neighbours.maxGap() == Extent.UNBOUNDED
          ? KeyAlarm.NEVER
          : rows.get(afterValue.value - 1).getLong(0) + neighbours.maxGap();
    }

    private boolean hasValue(long position) {
      return neighbours.value().eval(rows.get(position)) != null;
    }

    private boolean found(long first, long last) {
      start.value = first;
      end.value = last;
      return true;
    }
  }
}
