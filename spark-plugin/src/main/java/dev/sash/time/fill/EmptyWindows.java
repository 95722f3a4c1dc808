package dev.sash.time.fill;

import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.grid.Grid;
import java.time.DateTimeException;
import java.time.Period;
import java.time.ZoneId;
import java.util.Locale;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.jspecify.annotations.Nullable;

/** Walks the empty windows between two windows with rows. It knows windows by their numbers. */
final class EmptyWindows {
  /** No window: the key has no rows before, or none after. */
  static final long NONE = Long.MIN_VALUE;

  /** A longer run is far likelier a stray timestamp or a mistaken unit than a wish. */
  private static final long MOST_IN_A_ROW = 10_000_000;

  private final Grid grid;
  private final ZoneId zone;
  private final @Nullable CalendarInterval maxGap;
  private final Origin place;
  private final boolean leads;
  private final boolean trails;
  private final long firstInRange;
  private final long lastInRange;

  private long window;
  private long last = -1;

  EmptyWindows(
      Grid grid,
      ZoneId zone,
      @Nullable Long from,
      @Nullable Long to,
      @Nullable CalendarInterval maxGap,
      Origin place) {
    this.grid = grid;
    this.zone = zone;
    this.maxGap = maxGap;
    this.place = place;
    this.leads = from != null && maxGap == null;
    this.trails = to != null || maxGap != null;
    this.firstInRange = from == null ? Long.MIN_VALUE : grid.first(from);
    if (to == null) {
      this.lastInRange = Long.MAX_VALUE;
    } else {
      this.lastInRange = from != null && from >= to ? Long.MIN_VALUE : grid.last(to - 1);
    }
  }

  /** Months that slide by a day can share an end, and cumulative windows share a start. */
  long numberOf(long start, long end) {
    long number = grid.first(end - 1);
    while (grid.start(number) < start) {
      number++;
    }
    return number;
  }

  /** The earliest window that a watermark has not closed. */
  long firstOpen(long watermark) {
    return grid.first(watermark);
  }

  /** Starts on the windows between these two. Then call {@link #checkLength}, and walk. */
  void between(long previous, long next) {
    window = Math.max(previous + 1, firstInRange);
    last = next == NONE ? lastInRange : Math.min(next - 1, lastInRange);
    if ((previous == NONE && !leads) || (next == NONE && !trails)) {
      last = Long.MIN_VALUE;
    } else if (maxGap != null && window <= last) {
      last = Math.min(last, lastWithin(maxGap, grid.end(previous)));
    }
  }

  private long lastWithin(CalendarInterval gap, long end) {
    try {
      long time = end;
      if (gap.months != 0 || gap.days != 0) {
        time =
            DateTimeUtils.instantToMicros(
                DateTimeUtils.microsToInstant(end)
                    .atZone(zone)
                    .plus(Period.of(0, gap.months, gap.days))
                    .toInstant());
      }
      return grid.last(Math.addExact(time, gap.microseconds) - 1);
    } catch (ArithmeticException | DateTimeException beyondAllTimes) {
      return Long.MAX_VALUE;
    }
  }

  /** Leaves out the windows before this one. */
  void skipTo(long first) {
    window = Math.max(window, first);
  }

  /** Leaves out this window and the later ones. */
  void stopAt(long first) {
    last = Math.min(last, first - 1);
  }

  boolean isTooLong() {
    if (window > last || Long.compareUnsigned(last - window, MOST_IN_A_ROW) < 0) {
      return false;
    }
    long count = 0;
    try {
      for (long each = window; each <= last && count <= MOST_IN_A_ROW; each++) {
        count += exists(each) ? 1 : 0;
      }
    } catch (ArithmeticException | DateTimeException beyondAllTimes) {
      count = Long.MAX_VALUE;
    }
    return count > MOST_IN_A_ROW;
  }

  /** Refuses too long a run before any of it is made. */
  void checkLength() {
    if (isTooLong()) {
      throw Errors.badValue(
          Condition.INVALID_ARGUMENT,
          String.format(
              Locale.ROOT,
              "One key has more than %,d empty windows in a row, from %s on. Give %s max_gap, narrow fill_from and fill_to, or use longer windows.",
              MOST_IN_A_ROW,
              DateTimeUtils.microsToInstant(start()),
              maxGap == null ? "a" : "a shorter"),
          place);
    }
  }

  /** Whether there is a window to read with {@link #start} and {@link #end}. */
  boolean hasWindow() {
    while (window <= last && !exists(window)) {
      window++;
    }
    return window <= last;
  }

  /** A day that a zone left out has no window, and a short period has numbers left over. */
  private boolean exists(long number) {
    return grid.start(number) < grid.end(number) && !grid.repeats(number);
  }

  long start() {
    return grid.start(window);
  }

  long end() {
    return grid.end(window);
  }

  void advance() {
    window++;
  }
}
