package dev.sash.over.streaming.exec;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.RowProcessor.Clocks;
import dev.sash.catalyst.state.StoredValue;
import dev.sash.over.streaming.state.KeyState;
import dev.sash.stream.HeldRows;
import dev.sash.stream.KeyAlarm;
import dev.sash.stream.StateVariable;
import java.util.Comparator;
import java.util.NoSuchElementException;
import java.util.PriorityQueue;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** Brings one key after another up to the watermark, with one read and one write of its row. */
final class OverTask {
  /** A key's row has the alarm and the two fields of the held rows before its cells. */
  private static final int HELD_ROWS = 1;

  private static final int FIRST_CELL = 3;

  private final OverProgram program;
  private final Comparator<InternalRow> order;
  private final KeyAlarm alarm;
  private final HeldRows held;
  private final KeyState cells;
  private final KeyPartition partition;
  private final StoredValue keys;
  private boolean wasStored;

  /** Declares the variables, so the driver makes one too. */
  OverTask(OverProgram program, KeyStore store) {
    this.program = program;
    order = program.rowOrder();
    alarm = new KeyAlarm(store);
    boolean hasCollections = program.hasCollections();
    StateVariable pages = HeldRows.pageVariable(program.row());
    held = new HeldRows(order, pages.withNullsInCollections(hasCollections).numbered(store));
    cells = new KeyState(store, hasCollections);
    partition = new KeyPartition(program, cells);
    StructType first = new StructType().add("wake_at", DataTypes.LongType);
    keys = cells.variable(HeldRows.addFields(first, program.row()));
  }

  Iterator<InternalRow> onRows(InternalRow key, Iterator<InternalRow> rows, Clocks clocks) {
    load();
    long room = program.firstRows() - partition.size();
    if (program.firstRows() == 0) {
      while (rows.hasNext()) {
        held.add(withTrueTime(rows.next()));
      }
    } else if (room > 0) {
      holdFirst(rows, room);
    } else {
      return Scala.<InternalRow>seqOf().iterator();
    }
    return new Output(key, clocks);
  }

  Iterator<InternalRow> onWake(InternalRow key, Clocks clocks) {
    load();
    alarm.restore(KeyAlarm.NEVER);
    return new Output(key, clocks);
  }

  private void holdFirst(Iterator<InternalRow> rows, long room) {
    PriorityQueue<InternalRow> best = new PriorityQueue<>(order.reversed());
    while (held.nextTime() != KeyAlarm.NEVER) {
      best.add(held.removeNext());
    }
    while (rows.hasNext()) {
      best.add(withTrueTime(rows.next()));
      if (best.size() > room) {
        best.remove();
      }
    }
    best.forEach(held::add);
  }

  private InternalRow withTrueTime(InternalRow row) {
    if (row.numFields() > program.row().size()) {
      row.setLong(0, row.getLong(row.numFields() - 1));
    }
    return row;
  }

  private void load() {
    InternalRow stored = keys.get();
    wasStored = stored != null;
    held.clear();
    cells.load(stored);
    alarm.restore(stored == null ? KeyAlarm.NEVER : stored.getLong(0));
    if (stored != null) {
      held.restore(stored, HELD_ROWS);
    }
  }

  private void save(Clocks clocks) {
    long event = Math.min(held.nextTime(), partition.dueTime());
    long lead = program.headStart() - clocks.grace();
    alarm.set(event == KeyAlarm.NEVER ? event : Math.max(1, event - lead), clocks.now());
    if (event != KeyAlarm.NEVER || partition.size() > 0) {
      InternalRow stored = cells.save(FIRST_CELL);
      stored.setLong(0, alarm.millis());
      held.save(stored, HELD_ROWS);
      keys.update(stored);
    } else if (wasStored) {
      keys.clear();
    }
  }

  /** Evaluates a row when it is asked for, and saves the key after the last. */
  private final class Output extends AbstractIterator<InternalRow> {
    private final InternalRow key;
    private final Clocks clocks;

    /** Every row up to this time has come. */
    private final long clock;

    private @Nullable InternalRow next;
    private boolean saved;

    Output(InternalRow key, Clocks clocks) {
      this.key = key;
      this.clocks = clocks;
      // Spark's watermark is 0 until there is one.
      this.clock = (clocks.now() == 0 ? 0 : clocks.now() + program.headStart()) - clocks.grace();
    }

    @Override
    public boolean hasNext() {
      while (next == null && !saved) {
        step();
      }
      return next != null;
    }

    @Override
    public InternalRow next() {
      InternalRow row = hasNext() ? next : null;
      if (row == null) {
        throw new NoSuchElementException();
      }
      next = null;
      return row;
    }

    private void step() {
      long rowTime = held.nextTime();
      long horizon = Math.min(clock, rowTime - 1);
      next = partition.emit(key, horizon);
      if (next != null) {
        return;
      }
      if (horizon >= partition.endTime()) {
        cells.erase();
      } else if (rowTime <= clock) {
        partition.add(held.removeNext());
      } else {
        save(clocks);
        saved = true;
      }
    }
  }
}
