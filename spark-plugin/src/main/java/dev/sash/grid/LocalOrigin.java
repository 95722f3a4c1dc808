package dev.sash.grid;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;

/**
 * The reading of a wall clock from which windows are counted.
 *
 * @param months a shift that is not yet added to the time, so that a month's end is clamped once
 */
public record LocalOrigin(LocalDateTime time, long months, ZoneId zone) implements Serializable {
  private static final LocalDateTime FIRST_OF_JANUARY = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final LocalDateTime MONDAY = LocalDateTime.of(2000, 1, 3, 0, 0);
  private static final LocalDate DAY_OF_OFFSET = LocalDate.of(2026, 1, 1);

  public LocalOrigin(LocalDateTime time, ZoneId zone) {
    this(time, 0, zone);
  }

  /**
   * The origin of a call that names none. Months start on the first and weeks on a Monday. Elapsed
   * time is counted at a recent offset, as the zone may have had another in 2000.
   */
  public static LocalOrigin byDefault(Span slide, ZoneId zone) {
    return new LocalOrigin(
        slide.inMonths() ? FIRST_OF_JANUARY : MONDAY,
        slide.elapsed() ? DAY_OF_OFFSET.atStartOfDay(zone).getOffset() : zone);
  }

  /** Moves along the wall clock. Months that follow each other are added in one step. */
  public LocalOrigin plus(Span span) {
    return span.inMonths()
        ? new LocalOrigin(time, Math.addExact(months, span.amount()), zone)
        : span.amount() == 0 ? this : new LocalOrigin(span.after(local()), zone);
  }

  /** A time in a gap moves forward by the gap, and a repeated one is the earlier instant. */
  long instant() {
    Instant instant = local().atZone(zone).toInstant();
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), TimeUnit.SECONDS.toMicros(1)),
        TimeUnit.NANOSECONDS.toMicros(instant.getNano()));
  }

  /** Windows that are counted from here. The size and the slide are both elapsed, or neither. */
  public RepeatingGrid grid(Span size, Span slide) {
    return size.elapsed()
        ? new FixedGrid(size.amount(), slide.amount(), instant())
        : new CalendarGrid(size, slide, this, Span.micros(0));
  }

  /** Windows that start at this + k·slide + shift, where months are added before days and time. */
  public RepeatingGrid grid(Span size, Span slide, Span shift) {
    return slide.inMonths() && !shift.inMonths()
        ? new CalendarGrid(size, slide, this, shift)
        : plus(shift).grid(size, slide);
  }

  public LocalDateTime local() {
    return time.plusMonths(months);
  }

  @Override
  public String toString() {
    return time + (months == 0 ? "" : " + " + Span.months(months)) + " in " + zone;
  }
}
