package dev.sash.grid;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Windows of months or local days. Every boundary is computed from the origin and none from the
 * boundary before it, so months from the 31st return to the 31st after February.
 */
final class CalendarGrid implements RepeatingGrid {
  private static final long serialVersionUID = 1L;

  private final Span size;
  private final Span slide;
  private final LocalOrigin origin;
  private final Span shift;
  private final long overlap;
  private final long originInstant;
  private final double averageSize;
  private final double slidesPerMicro;
  private final Boundaries starts;
  private final Boundaries ends;

  /** The shift, in days or time, is added to each boundary after its months. */
  CalendarGrid(Span size, Span slide, LocalOrigin origin, Span shift) {
    this.size = size;
    this.slide = slide;
    this.origin = origin;
    this.shift = shift;
    // A boundary that a gap has moved forward can add a window.
    this.overlap = size.equals(slide) ? 1 : size.stepsOf(slide) + 1;
    this.originInstant = origin.plus(shift).instant();
    this.averageSize = size.average();
    this.slidesPerMicro = 1 / slide.average();
    this.starts = new Boundaries(window -> after(window, Span.days(0)));
    this.ends = new Boundaries(window -> after(window, size));
  }

  @Override
  public Span size() {
    return size;
  }

  @Override
  public Span slide() {
    return slide;
  }

  @Override
  public long start(long window) {
    return starts.of(window);
  }

  @Override
  public long end(long window) {
    return ends.of(window);
  }

  @Override
  public long afterStart(long window, Span span) {
    return span.elapsed() ? Math.addExact(start(window), span.amount()) : after(window, span);
  }

  private long after(long window, Span span) {
    return origin.plus(slide.times(window)).plus(span).plus(shift).instant();
  }

  @Override
  public long first(long time) {
    return ends.firstAfter(time, guessFirstStartAfter(time - averageSize));
  }

  @Override
  public long last(long time) {
    return starts.firstAfter(time, guessFirstStartAfter((double) time)) - 1;
  }

  private long guessFirstStartAfter(double time) {
    return (long) Math.floor((time - originInstant) * slidesPerMicro) + 1;
  }

  @Override
  public long overlap() {
    return overlap;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CalendarGrid grid
        && size.equals(grid.size)
        && slide.equals(grid.slide)
        && origin.equals(grid.origin)
        && shift.equals(grid.shift);
  }

  @Override
  public int hashCode() {
    return Objects.hash(size, slide, origin, shift);
  }

  @Override
  public String toString() {
    return size
        + (tumbling() ? "" : " every " + slide)
        + " from "
        + origin
        + (shift.amount() == 0 ? "" : " shifted by " + shift);
  }
}
