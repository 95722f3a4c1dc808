package dev.sash.custom.exec;

import dev.sash.api.Clock;
import dev.sash.catalyst.state.RowProcessor.Clocks;
import dev.sash.catalyst.state.StoredPages;
import dev.sash.stream.HeldRows;
import dev.sash.stream.KeyAlarm;
import dev.sash.stream.KeyLoop;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Gives the function the rows and timers of one key after another, in the order of their times. */
final class StreamTask {
  private final Evaluator evaluator;
  private final HeldRows held;
  private final boolean holdsRows;

  StreamTask(Program program, StoredPages pages) {
    this.evaluator = new Evaluator(program, false);
    this.held = new HeldRows(program.row(), pages);
    this.holdsRows = program.clock() == Clock.EVENT_TIME;
  }

  KeyLoop.Visit start(
      InternalRow key, @Nullable InternalRow stored, Iterator<InternalRow> rows, Clocks clocks) {
    evaluator.startKey(key, 0);
    held.clear();
    if (stored != null) {
      StateFormat.read(stored, held, evaluator);
    }
    while (holdsRows && rows.hasNext()) {
      held.add(rows.next());
    }
    return new Firings(rows, clocks);
  }

  private final class Firings implements KeyLoop.Visit {
    private final Iterator<InternalRow> rows;
    private final Clocks clocks;

    Firings(Iterator<InternalRow> rows, Clocks clocks) {
      this.rows = rows;
      this.clocks = clocks;
    }

    @Override
    public @Nullable InternalRow next() {
      return evaluator.next(this::step);
    }

    private boolean step() {
      long rowTime = held.nextTime();
      if (evaluator.windows.fireNext(Math.min(rowTime, clocks.now()))) {
        return true;
      } else if (!holdsRows && rows.hasNext()) {
        evaluator.onRow(rows.next(), clocks.now());
      } else if (due(rowTime) <= clocks.now()) {
        evaluator.onRow(held.removeNext(), rowTime);
      } else {
        return false;
      }
      return true;
    }

    /** Timers come before the rows of their time, so only rows wait for the watermark to pass. */
    private long due(long rowTime) {
      return rowTime == KeyAlarm.NEVER ? rowTime : rowTime + clocks.grace();
    }

    @Override
    public long wakeTime() {
      return Math.min(due(held.nextTime()), evaluator.windows.nextTimer());
    }

    @Override
    public boolean remembers() {
      return !evaluator.windows.openWindows().isEmpty();
    }

    @Override
    public InternalRow save() {
      return StateFormat.write(held, evaluator);
    }
  }
}
