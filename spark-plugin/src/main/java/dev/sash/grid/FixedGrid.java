package dev.sash.grid;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;

/** Windows of elapsed time, as Spark's own are. All three lengths are microseconds. */
public record FixedGrid(long sizeMicros, long slideMicros, long origin) implements RepeatingGrid {
  public FixedGrid {
    if (slideMicros <= 0 || slideMicros > sizeMicros) {
      throw new IllegalArgumentException("slide " + slideMicros + " of size " + sizeMicros);
    }
  }

  @Override
  public Span size() {
    return Span.micros(sizeMicros);
  }

  @Override
  public Span slide() {
    return Span.micros(slideMicros);
  }

  @Override
  public long start(long window) {
    return Math.addExact(origin, Math.multiplyExact(window, slideMicros));
  }

  @Override
  public long end(long window) {
    return Math.addExact(start(window), sizeMicros);
  }

  @Override
  public long afterStart(long window, Span span) {
    return Math.addExact(start(window), span.amount());
  }

  @Override
  public long first(long time) {
    long last = last(time);
    return last - (sizeMicros - (time - start(last)) - 1) / slideMicros;
  }

  @Override
  public long last(long time) {
    return Math.floorDiv(Math.subtractExact(time, origin), slideMicros);
  }

  @Override
  public long overlap() {
    return size().stepsOf(slide());
  }

  @Override
  public boolean tumbling() {
    return sizeMicros == slideMicros;
  }

  /** Each slide holds one start, and one end if the size is no multiple of it. */
  @Override
  public long slice(long time) {
    long start = start(last(time));
    long cut = sizeMicros % slideMicros;
    return time - start < cut ? start : start + cut;
  }

  @Override
  public boolean repeats(long window) {
    return false;
  }

  /** What places the boundaries, by parameter. A stream's checkpoint keeps these texts. */
  public Map<String, String> parts() {
    Map<String, String> parts = new LinkedHashMap<>();
    parts.put("size", size().toString());
    parts.put("slide", slide().toString());
    parts.put("startTime", Span.micros(Math.floorMod(origin, slideMicros)).toString());
    return parts;
  }

  @Override
  public String toString() {
    return size()
        + (tumbling() ? "" : " every " + slide())
        + (origin == 0 ? "" : " from " + Instant.EPOCH.plus(origin, ChronoUnit.MICROS));
  }
}
