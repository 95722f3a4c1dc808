package dev.sash.grid;

import java.io.Serializable;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Windows that follow the calendar, before they are placed in a zone. Their overlap is the same in
 * every zone.
 *
 * @param advance the slide, or the step if they are cumulative
 * @param origin null for the default
 */
public record CalendarShape(
    Span size, Span advance, boolean cumulative, Span startTime, @Nullable LocalDateTime origin)
    implements Serializable {
  public LocalOrigin originIn(ZoneId zone) {
    return origin == null
        ? LocalOrigin.byDefault(cumulative ? size : advance, zone)
        : new LocalOrigin(origin, zone);
  }

  public Grid in(ZoneId zone) {
    return from(originIn(zone), startTime);
  }

  public Grid from(LocalOrigin start, Span shift) {
    return cumulative
        ? new CumulativeGrid(start.grid(size, size), advance)
        : start.grid(size, advance, shift);
  }

  @Override
  public String toString() {
    return size
        + (cumulative ? " in steps of " + advance : size.equals(advance) ? "" : " every " + advance)
        + (origin == null ? "" : " from " + origin)
        + (startTime.amount() == 0 ? "" : " shifted by " + startTime);
  }
}
