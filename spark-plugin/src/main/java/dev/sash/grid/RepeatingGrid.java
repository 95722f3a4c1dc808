package dev.sash.grid;

/** Windows of one size that start a slide apart. Window 0 starts at the origin. */
sealed interface RepeatingGrid extends Grid permits FixedGrid, CalendarGrid {
  Span size();

  Span slide();

  /** The time that lies a span after the window's start, by the rules that place its end. */
  long afterStart(long window, Span span);

  @Override
  default boolean tumbling() {
    return size().equals(slide());
  }
}
