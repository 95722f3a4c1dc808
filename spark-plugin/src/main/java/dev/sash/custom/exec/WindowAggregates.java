package dev.sash.custom.exec;

import static java.util.Objects.requireNonNull;

import dev.sash.memory.RowBuffer;
import dev.sash.memory.TaskPages;
import dev.sash.sliding.MemoryBudget;
import dev.sash.trigger.OpenWindow;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.SizeEstimator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * The ordinary aggregates of one key's open windows, and the memory of those windows.
 *
 * <p>When a batch's task has no room, all windows but one are parked for the rest of the key. A row
 * is then kept once, in a buffer that spills, and a parked window catches up when it fires. So it
 * still adds each row once, and in order.
 */
final class WindowAggregates {
  /** One window's aggregates: either in progress or parked. */
  static final class Slot {
    private CallDriver.Progress @Nullable [] progress;
    private @Nullable ParkedWindow parked;
    private long rows;
  }

  /** The windows are measured again after taking this much, or a sixteenth of their size. */
  private static final long MEASURING_STEP_BYTES = 1 << 20;

  private static final int MEASURED_WINDOWS = 16;
  private static final long WINDOW_BYTES = 256;
  private static final long TIMER_BYTES = 128;
  private static final long GENERIC_ROW_BYTES = 64;

  private final Program program;
  private final CallDriver[] drivers;
  private final Supplier<Collection<? extends OpenWindow<?, ?, Slot>>> open;
  private final TaskPages pages;

  private final MemoryBudget budget;
  private final boolean mayPark;

  private long bytesUntilMeasuring = MEASURING_STEP_BYTES;
  private long bytesPerWindow = WINDOW_BYTES;
  private long heldRows;

  private boolean parking;
  private @Nullable Slot unparked;
  private @Nullable RowBuffer log;
  private RowBuffer.@Nullable Cursor cursor;
  private boolean rowIsLogged;
  private @Nullable UnsafeProjection packing;

  WindowAggregates(
      Program program,
      Supplier<Collection<? extends OpenWindow<?, ?, Slot>>> open,
      boolean mayPark) {
    this.program = program;
    this.drivers = program.aggregates().stream().map(CallDriver::new).toArray(CallDriver[]::new);
    this.open = open;
    this.mayPark = mayPark && drivers.length > 0;
    this.pages = new TaskPages(TaskContext.get());
    this.budget = pages.budget(() -> program.invocation().name());
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> pages.close());
  }

  long spilledBytes() {
    return pages.spilledBytes();
  }

  Slot open() {
    Slot slot = new Slot();
    if (parking) {
      slot.parked = new ParkedWindow(pages, null, rowPosition());
    } else {
      slot.progress = start();
    }
    bytesUntilMeasuring -= bytesPerWindow;
    return slot;
  }

  /** The next calls of {@link #add} have another row. */
  void nextRow() {
    rowIsLogged = false;
  }

  void add(Slot slot, InternalRow row) {
    if (slot.parked == null) {
      update(requireNonNull(slot.progress), row);
    } else {
      if (!rowIsLogged) {
        requireNonNull(log).add((UnsafeRow) row);
        rowIsLogged = true;
      }
      slot.parked.accept(rowPosition());
    }
    slot.rows++;
    if (++heldRows > program.spillThreshold()) {
      startParking();
    }
    bytesUntilMeasuring -=
        row instanceof UnsafeRow unsafe ? unsafe.getSizeInBytes() : GENERIC_ROW_BYTES;
    if (bytesUntilMeasuring < 0) {
      account();
    }
  }

  /** Writes each aggregate's value, from this index on. After the last time, close the slot. */
  void evaluate(Slot slot, boolean last, @Nullable Object[] target, int from) {
    CallDriver.Progress[] progress = inProgress(slot);
    for (int index = 0; index < drivers.length; index++) {
      target[from + index] = drivers[index].result(progress[index], last);
    }
  }

  void close(Slot slot) {
    heldRows -= slot.rows;
    if (slot.parked != null) {
      slot.parked.free();
    } else if (slot.equals(unparked)) {
      unparked = null;
    }
  }

  /** Call it while the key's last windows are still open. */
  void endKey() {
    if (parking) {
      open.get().forEach(window -> close(window.aggregates()));
      requireNonNull(log).releaseBefore(log.size());
      parking = false;
    }
    heldRows = 0;
  }

  /** Writes a row of {@link AggregateCall#storedType} for each aggregate, from this index on. */
  void store(Slot slot, @Nullable Object[] target, int from) {
    for (int index = 0; index < drivers.length; index++) {
      target[from + index] = drivers[index].store(requireNonNull(slot.progress)[index]);
    }
  }

  Slot restore(InternalRow stored, int from) {
    Slot slot = new Slot();
    slot.progress = restored(stored, from);
    bytesUntilMeasuring -= bytesPerWindow;
    return slot;
  }

  private CallDriver.Progress[] start() {
    CallDriver.Progress[] progress = new CallDriver.Progress[drivers.length];
    for (int index = 0; index < drivers.length; index++) {
      progress[index] = drivers[index].start();
    }
    return progress;
  }

  private CallDriver.Progress[] restored(InternalRow stored, int from) {
    CallDriver.Progress[] progress = new CallDriver.Progress[drivers.length];
    for (int index = 0; index < drivers.length; index++) {
      progress[index] =
          drivers[index].restore(stored.getStruct(from + index, drivers[index].storedWidth()));
    }
    return progress;
  }

  private void update(CallDriver.Progress[] progress, InternalRow row) {
    for (int index = 0; index < drivers.length; index++) {
      drivers[index].add(progress[index], row);
    }
  }

  /** Users' state and Spark's objects have no size of their own, so some windows are weighed. */
  private void account() {
    Collection<? extends OpenWindow<?, ?, Slot>> windows = open.get();
    int stride = 1 + windows.size() / MEASURED_WINDOWS;
    long bytes = 0;
    long firstNeeded = Long.MAX_VALUE;
    int index = 0;
    for (OpenWindow<?, ?, Slot> window : windows) {
      Slot slot = window.aggregates();
      bytes += WINDOW_BYTES + TIMER_BYTES * window.timers().size();
      if (index++ % stride == 0) {
        bytes += stride * (SizeEstimator.estimate(window.state()) + (parking ? 0 : bytesOf(slot)));
      }
      if (slot.parked != null) {
        firstNeeded = Math.min(firstNeeded, slot.parked.firstPosition());
      }
    }
    if (parking) {
      requireNonNull(log).releaseBefore(Math.min(firstNeeded, rowPosition()));
      bytes += unparked == null ? 0 : bytesOf(unparked);
    }
    bytesPerWindow = bytes / Math.max(1, windows.size());
    bytesUntilMeasuring =
        Math.max(MEASURING_STEP_BYTES, Math.max(bytes / 16, 4 * WINDOW_BYTES * windows.size()));
    if (!hasRoom(bytes) && bytes > MEASURING_STEP_BYTES) {
      startParking();
    }
  }

  private boolean hasRoom(long bytes) {
    try {
      budget.resize(bytes);
      return true;
    } catch (Exception noRoom) {
      return false;
    }
  }

  private static long bytesOf(Slot slot) {
    return Arrays.stream(requireNonNull(slot.progress))
        .mapToLong(CallDriver.Progress::estimatedBytes)
        .sum();
  }

  private void startParking() {
    // One window must be in memory to fire, so parking it alone would gain nothing.
    if (parking || !mayPark || open.get().size() < 2) {
      return;
    }
    if (log == null) {
      log =
          new RowBuffer(
              pages, program.row().size() + program.key().size(), program.spillThreshold());
      cursor = log.cursor();
    }
    parking = true;
    budget.resize(0);
    open.get().forEach(window -> park(window.aggregates()));
    bytesUntilMeasuring = 0;
  }

  private void park(Slot slot) {
    if (packing == null) {
      packing =
          UnsafeProjection.create(
              program.aggregates().stream()
                  .map(AggregateCall::storedType)
                  .toArray(DataType[]::new));
    }
    Object[] stored = new Object[drivers.length];
    store(slot, stored, 0);
    slot.progress = null;
    slot.parked =
        new ParkedWindow(pages, packing.apply(new GenericInternalRow(stored)), rowPosition());
  }

  private CallDriver.Progress[] inProgress(Slot slot) {
    ParkedWindow parked = slot.parked;
    if (parked == null) {
      return requireNonNull(slot.progress);
    }
    if (unparked != null) {
      park(unparked);
    }
    UnsafeRow snapshot = parked.snapshot(drivers.length);
    CallDriver.Progress[] progress = snapshot == null ? start() : restored(snapshot, 0);
    parked.forEachPosition(position -> update(progress, requireNonNull(cursor).at(position)));
    parked.free();
    slot.parked = null;
    slot.progress = progress;
    unparked = slot;
    return progress;
  }

  /** Where the current row is in the log, or would be. */
  private long rowPosition() {
    return requireNonNull(log).size() - (rowIsLogged ? 1 : 0);
  }
}
