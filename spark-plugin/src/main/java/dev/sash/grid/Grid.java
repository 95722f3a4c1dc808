package dev.sash.grid;

import java.io.Serializable;
import java.util.stream.LongStream;

/**
 * Half-open windows, numbered so that neither their starts nor their ends ever decrease. A time
 * therefore lies in exactly the windows from {@link #first} to {@link #last}.
 *
 * <p>Grids are values and may be shared by threads. A boundary that does not fit a long is an
 * {@link ArithmeticException}.
 */
public sealed interface Grid extends Serializable permits RepeatingGrid, CumulativeGrid {
  long start(long window);

  long end(long window);

  /** The earliest window that ends after the time. */
  long first(long time);

  /** The latest window that holds the time, not counting repeats of it. */
  long last(long time);

  /** No time lies in more windows than this. */
  long overlap();

  /** Whether every time lies in exactly one window. */
  boolean tumbling();

  /**
   * The start of the time's slice: the latest boundary at or before it. Slices cut time at every
   * start and end, so all the times of a slice lie in the same windows.
   */
  default long slice(long time) {
    long latestStart = start(last(time));
    return tumbling() ? latestStart : Math.max(latestStart, end(first(time) - 1));
  }

  /**
   * Whether two grids of one size and slide have the same windows, however each is defined. Four
   * years of windows meet every length of a month.
   */
  default boolean coincidesWith(Grid other) {
    long offset = other.first(start(0)) - first(start(0));
    return LongStream.range(-24, 24)
        .allMatch(
            window ->
                start(window) == other.start(window + offset)
                    && end(window) == other.end(window + offset));
  }

  /**
   * Whether the window has the bounds of the one before it, and so must be skipped. That takes a
   * zone that has left out a whole day.
   */
  default boolean repeats(long window) {
    return end(window) == end(window - 1) && start(window) == start(window - 1);
  }
}
