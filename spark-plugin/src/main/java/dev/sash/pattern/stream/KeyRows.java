package dev.sash.pattern.stream;

import dev.sash.pattern.engine.PartitionRows;
import dev.sash.pattern.engine.Within;
import dev.sash.pattern.match.Presence;
import dev.sash.stream.HeldRows;
import dev.sash.stream.KeyAlarm;
import dev.sash.stream.paged.Counter;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * The current key's rows: those that the watermark has put in order, and those that wait for it.
 */
final class KeyRows implements PartitionRows {
  final HeldRows held;
  private final PagedLog ordered;
  private final Counter lastTime;
  private final Retention retention;
  private final @Nullable Within within;

  /** Every row up to this time has come. */
  long clock;

  KeyRows(PatternProcessor processor, HeldRows held, KeyState cells) {
    this.held = held;
    retention = processor.retention();
    within = processor.program().clause().within();
    lastTime = cells.counter("last_time");
    ordered = cells.log("rows", processor.row());
  }

  /** How many rows the partition has had. */
  long size() {
    return ordered.end();
  }

  /** The time of the row at this position, or else of the first that is not yet in order. */
  long timeFrom(long position) {
    return position < size() ? ordered.get(position).getLong(0) : held.nextTime();
  }

  /** The partition is complete if no row comes by this time. No timeout shortens WITHIN. */
  long endTime() {
    if (size() == 0 || retention.idleTimeout() >= KeyAlarm.NEVER - Math.max(0, lastTime.value)) {
      return KeyAlarm.NEVER;
    }
    return Math.max(
        lastTime.value + retention.idleTimeout(),
        within == null ? 0 : within.deadline(lastTime.value));
  }

  boolean hasEnded() {
    return Math.min(clock, held.nextTime() - 1) >= endTime();
  }

  @Override
  public Presence presence(long position) {
    while (position >= size()) {
      if (hasEnded()) {
        return Presence.ABSENT;
      } else if (held.nextTime() > clock) {
        return Presence.UNKNOWN;
      }
      lastTime.value = held.nextTime();
      ordered.add(held.removeNext());
    }
    return Presence.PRESENT;
  }

  @Override
  public Reader reader() {
    return ordered::get;
  }

  @Override
  public long horizon() {
    return clock;
  }

  @Override
  public void advanceTo(long position) {
    ordered.releaseBefore(position - retention.lookBack());
  }
}
