package dev.sash.time.call;

import dev.sash.grid.Span;

/** What a size and its slide or step must satisfy in every mode. */
final class WindowLimits {
  /** A row in more windows than this is far likelier a mistaken unit than a wish. */
  static final long MOST_WINDOWS_PER_ROW = 10_000_000;

  private WindowLimits() {}

  static void checkPositive(TimeWindowArguments arguments, String name, Span span) {
    if (span.amount() <= 0) {
      throw arguments.error("the %s must be longer than zero, but it is %s.", name, span);
    }
  }

  static void checkFits(TimeWindowArguments arguments, Span size, String name, Span advance) {
    if (advance.canExceed(size)) {
      throw arguments.error(
          "the %s of %s %s longer than the size of %s. Shorten the %s, or swap the two.",
          name, advance, advance.unit() == size.unit() ? "is" : "can be", size, name);
    }
    long windows = size.stepsOf(advance);
    if (windows > MOST_WINDOWS_PER_ROW) {
      throw arguments.error(
          "a size of %s with a %s of %s puts a row in up to %,d windows, and the limit is %,d."
              + " Use a longer %s.",
          size, name, advance, windows, MOST_WINDOWS_PER_ROW, name);
    }
  }
}
