package dev.sash.over.stream;

import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.RowProcessor.Clocks;
import dev.sash.catalyst.state.StoredValue;
import dev.sash.stream.HeldRows;
import dev.sash.stream.KeyAlarm;
import dev.sash.stream.KeyLoop;
import dev.sash.stream.StateVariable;
import dev.sash.stream.paged.KeyState;
import java.util.Comparator;
import java.util.PriorityQueue;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Evaluates the rows of one key after another, as far as the watermark has passed them. */
final class OverTask {
  /** A key's row has the alarm and the two fields of the held rows before its cells. */
  private static final int WAKE_AT = 0;

  private static final int HELD_ROWS = 1;
  private static final int FIRST_CELL = 3;

  private final OverProgram program;
  private final Comparator<InternalRow> order;

  private final HeldRows held;
  private final KeyState cells;
  private final KeyPartition partition;

  private OverTask(OverProgram program, KeyStore store) {
    this.program = program;
    order = program.rowOrder();

    boolean hasCollections = program.hasCollections();
    StateVariable pages = HeldRows.pageVariable(program.row());
    held = new HeldRows(order, pages.withNullsInCollections(hasCollections).numbered(store));
    cells = new KeyState(store, hasCollections);
    partition = new KeyPartition(program, cells);
  }

  static KeyLoop open(OverProgram program, KeyStore store) {
    OverTask task = new OverTask(program, store);
    StructType first = new StructType().add("wake_at", DataTypes.LongType);
    StoredValue keys = task.cells.variable(HeldRows.addFields(first, program.row()));
    return new KeyLoop(store, keys, WAKE_AT, task::start);
  }

  private @Nullable Output start(
      InternalRow key, @Nullable InternalRow stored, Iterator<InternalRow> rows, Clocks clocks) {
    held.clear();
    cells.load(stored);
    if (stored != null) {
      held.restore(stored, HELD_ROWS);
    }
    if (program.firstRows() == 0) {
      while (rows.hasNext()) {
        held.add(withTrueTime(rows.next()));
      }
    } else if (rows.hasNext()) {
      long room = program.firstRows() - partition.size();
      if (room <= 0) {
        return null;
      }
      holdFirst(rows, room);
    }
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

  private final class Output implements KeyLoop.Visit {
    private final InternalRow key;

    /** How far its clock runs ahead of the watermark. */
    private final long lead;

    /** Every row up to this time has come. */
    private final long clock;

    Output(InternalRow key, Clocks clocks) {
      this.key = key;
      this.lead = program.headStart() - clocks.grace();
      // Spark's watermark is 0 until there is one.
      this.clock = clocks.now() == 0 ? -clocks.grace() : clocks.now() + lead;
    }

    @Override
    public @Nullable InternalRow next() {
      while (true) {
        long rowTime = held.nextTime();
        long horizon = Math.min(clock, rowTime - 1);
        InternalRow row = partition.emit(key, horizon);
        if (row != null) {
          return row;
        } else if (horizon >= partition.endTime()) {
          cells.erase();
        } else if (rowTime <= clock) {
          partition.add(held.removeNext());
        } else {
          return null;
        }
      }
    }

    @Override
    public long wakeTime() {
      long event = Math.min(held.nextTime(), partition.dueTime());
      return event == KeyAlarm.NEVER ? event : Math.max(1, event - lead);
    }

    @Override
    public boolean remembers() {
      return partition.size() > 0;
    }

    @Override
    public InternalRow save() {
      InternalRow stored = cells.save(FIRST_CELL);
      held.save(stored, HELD_ROWS);
      return stored;
    }
  }
}
