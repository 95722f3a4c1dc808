package dev.sash.custom.exec;

import dev.sash.api.Clock;
import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.RowProcessor.Clocks;
import dev.sash.catalyst.state.StoredPages;
import dev.sash.catalyst.state.StoredValue;
import dev.sash.stream.HeldRows;
import dev.sash.stream.KeyAlarm;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.Iterator;

/**
 * Brings one key after another up to the micro-batch's clock: one read and one write of its state.
 *
 * <p>A key has one timer in Spark, for the earlier of its next held row and its next own timer.
 */
final class StreamTask {

  private final KeyAlarm alarm;
  private final StoredValue state;
  private final Evaluator evaluator;
  private final HeldRows held;
  private final boolean holdsRows;

  private long now;
  private long grace;
  private boolean wasStored;

  StreamTask(Program program, KeyStore store, StoredValue state, StoredPages pages) {
    this.alarm = new KeyAlarm(store);
    this.state = state;
    this.evaluator = new Evaluator(program, false);
    this.held = new HeldRows(program.row(), pages);
    this.holdsRows = program.clock() == Clock.EVENT_TIME;
  }

  Iterator<InternalRow> onRows(InternalRow key, Iterator<InternalRow> rows, Clocks clocks) {
    load(key, clocks);
    if (!holdsRows) {
      return evaluator.output(() -> stepOnArrival(rows));
    }
    while (rows.hasNext()) {
      held.add(rows.next());
    }
    return evaluator.output(this::step);
  }

  Iterator<InternalRow> onWake(InternalRow key, Clocks clocks) {
    load(key, clocks);
    alarm.restore(KeyAlarm.NEVER);
    return evaluator.output(this::step);
  }

  private boolean stepOnArrival(Iterator<InternalRow> rows) {
    if (!rows.hasNext()) {
      return step();
    }
    if (!evaluator.windows.fireNext(now)) {
      evaluator.onRow(rows.next(), now);
    }
    return true;
  }

  private boolean step() {
    long rowTime = held.nextTime();
    if (evaluator.windows.fireNext(Math.min(rowTime, now))) {
      return true;
    }
    // Timers come before the rows of their time, so only rows wait for the watermark to pass.
    long rowDue = rowTime == KeyAlarm.NEVER ? rowTime : rowTime + grace;
    if (rowDue <= now) {
      evaluator.onRow(held.removeNext(), rowTime);
      return true;
    }
    save(Math.min(rowDue, evaluator.windows.nextTimer()));
    return false;
  }

  private void load(InternalRow key, Clocks clocks) {
    now = clocks.now();
    grace = clocks.grace();
    evaluator.startKey(key, 0);
    held.clear();
    InternalRow stored = state.get();
    wasStored = stored != null;
    alarm.restore(stored == null ? KeyAlarm.NEVER : StateFormat.wakeAt(stored));
    if (stored != null) {
      StateFormat.read(stored, held, evaluator);
    }
  }

  private void save(long nextEvent) {
    alarm.set(nextEvent, now);
    if (nextEvent != KeyAlarm.NEVER || !evaluator.windows.openWindows().isEmpty()) {
      state.update(StateFormat.write(alarm.millis(), held, evaluator));
    } else if (wasStored) {
      state.clear();
    }
  }
}
