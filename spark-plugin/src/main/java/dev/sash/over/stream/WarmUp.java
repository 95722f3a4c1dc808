package dev.sash.over.stream;

import dev.sash.stream.paged.Cell;
import dev.sash.stream.paged.Counter;
import dev.sash.stream.paged.KeyState;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Tells which of a key's rows have their whole frame after one restart. */
final class WarmUp {
  private final long since;

  /** The time of the key's last row from before the restart. It outlasts the key's partition. */
  private final LastingTime lastCold;

  /**
   * 0 if the partition is known from its start. Else 1 more than its rows that may lack a value.
   */
  private final Counter coldRows;

  WarmUp(int layout, long since, KeyState state) {
    this.since = since;
    KeyState own = state.within(name(layout));
    lastCold = own.add("until", new LastingTime());
    coldRows = own.counter("rows");
  }

  /** What the names of its cells start with. */
  static String name(int layout) {
    return "warm_up" + layout;
  }

  /** For a key that had state at the restart. */
  void begin(long lastTime, long rows) {
    lastCold.value = lastTime;
    coldRows.value = rows == 0 ? 0 : rows + 1;
  }

  /** A row joins the partition. Nothing of a partition that {@code startsAnew} was forgotten. */
  void add(long position, long time, boolean startsAnew) {
    if (time <= coldUntil()) {
      coldRows.value = position + 2;
    } else if (position == 0 && !startsAnew) {
      coldRows.value = 1;
    }
  }

  boolean hasWholePartition() {
    return coldRows.value == 0;
  }

  /** Whether the row at this position, whose frame starts at that one, has its true value. */
  boolean isOver(Extent extent, long position, InternalRow row, long start) {
    if (extent.onlyGrows()) {
      return hasWholePartition();
    }
    long firstWarm = coldRows.value - 1;
    if (extent instanceof Extent.Range range && range.lower() != null) {
      return position >= firstWarm && range.lower().time(row) > coldUntil();
    }
    long first = extent instanceof Extent.Rows rows ? position + rows.lower() : start;
    return hasWholePartition() || Math.min(position, first) >= firstWarm;
  }

  private long coldUntil() {
    return Math.max(since, lastCold.value);
  }

  private static final class LastingTime implements Cell {
    long value;

    @Override
    public DataType type() {
      return DataTypes.TimestampType;
    }

    @Override
    public void load(@Nullable Object stored) {
      value = stored == null ? 0 : (Long) stored;
    }

    @Override
    public Object save() {
      return value;
    }

    @Override
    public void erase() {}
  }
}
