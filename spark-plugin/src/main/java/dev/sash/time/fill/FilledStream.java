package dev.sash.time.fill;

import static dev.sash.time.fill.EmptyWindows.NONE;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.StoredValue;
import dev.sash.stream.KeyAlarm;
import dev.sash.stream.StateVariable;
import dev.sash.stream.StoredRows;
import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Brings one key after another up to the watermark. A key is stored only while it has empty windows
 * to come, as four times, and has one timer for the end of the next.
 */
final class FilledStream {
  private static final int LAST_START = 0;
  private static final int LAST_END = 1;
  private static final int FILLED_UNTIL = 2;
  private static final int WAKE_AT = 3;

  /** The last window with rows, the watermark up to which the key is filled, and its timer. */
  private static final StateVariable SILENCE =
      new StateVariable(
          "silence",
          1,
          new StructType()
              .add("last_start", DataTypes.TimestampType)
              .add("last_end", DataTypes.TimestampType)
              .add("filled_until", DataTypes.TimestampType)
              .add("wake_at", DataTypes.LongType));

  private static final int END = 0;
  private static final int START = 1;

  private final StoredValue state;
  private final KeyAlarm alarm;
  private final Function<InternalRow, EmptyWindows> emptiesOf;
  private final int rowWidth;

  FilledStream(KeyStore store, Function<InternalRow, EmptyWindows> emptiesOf, int rowWidth) {
    this.state = SILENCE.value(store);
    this.alarm = new KeyAlarm(store);
    this.emptiesOf = emptiesOf;
    this.rowWidth = rowWidth;
  }

  Iterator<InternalRow> onRows(InternalRow key, Iterator<InternalRow> rows, long watermark) {
    return new KeyRows(key, rows, watermark);
  }

  Iterator<InternalRow> onWake(InternalRow key, long watermark) {
    KeyRows rows = new KeyRows(key, Scala.<InternalRow>seqOf().iterator(), watermark);
    alarm.restore(KeyAlarm.NEVER);
    return rows;
  }

  /** The windows with rows come in no order, so they pass first, and the empty ones follow. */
  private final class KeyRows extends AbstractIterator<InternalRow> {
    private final InternalRow key;
    private final Iterator<InternalRow> rows;
    private final long watermark;
    private final EmptyWindows empties;
    private final boolean wasStored;
    private final long firstUnfilled;
    private final LongStream.Builder arrived = LongStream.builder();

    private PrimitiveIterator.@Nullable OfLong ahead;
    private long previous;
    private long lastStart = Long.MIN_VALUE;
    private long lastEnd = Long.MIN_VALUE;
    private boolean walking;
    private boolean trailing;
    private boolean saved;

    KeyRows(InternalRow key, Iterator<InternalRow> rows, long watermark) {
      this.key = key;
      this.rows = rows;
      this.watermark = watermark;
      this.empties = emptiesOf.apply(key);
      InternalRow stored = state.get();
      this.wasStored = stored != null;
      if (stored == null) {
        previous = NONE;
        firstUnfilled = NONE;
        alarm.restore(KeyAlarm.NEVER);
      } else {
        lastStart = stored.getLong(LAST_START);
        lastEnd = stored.getLong(LAST_END);
        previous = empties.numberOf(lastStart, lastEnd);
        firstUnfilled = empties.firstOpen(stored.getLong(FILLED_UNTIL));
        alarm.restore(stored.getLong(WAKE_AT));
      }
    }

    @Override
    public boolean hasNext() {
      if (ahead == null) {
        if (rows.hasNext()) {
          return true;
        }
        ahead = arrived.build().sorted().iterator();
      }
      while (!saved && !(walking && empties.hasWindow())) {
        if (trailing) {
          save();
        } else {
          walkTo(ahead.hasNext() ? ahead.nextLong() : NONE);
        }
      }
      return !saved;
    }

    private void walkTo(long next) {
      empties.between(previous, next);
      empties.skipTo(firstUnfilled);
      if (next == NONE) {
        empties.stopAt(empties.firstOpen(watermark));
        trailing = true;
      } else {
        previous = next;
      }
      empties.checkLength();
      walking = true;
    }

    private void save() {
      saved = true;
      empties.between(previous, NONE);
      empties.skipTo(empties.firstOpen(watermark));
      boolean more = empties.hasWindow();
      alarm.set(more ? empties.end() : KeyAlarm.NEVER, watermark);
      if (more) {
        state.update(StoredRows.row(lastStart, lastEnd, watermark, alarm.millis()));
      } else if (wasStored) {
        state.clear();
      }
    }

    @Override
    public InternalRow next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      InternalRow row;
      if (ahead == null) {
        row = rows.next();
        arrived.add(empties.numberOf(row.getLong(START), row.getLong(END)));
        // Neither bound ever decreases, so the greatest of each are those of one window.
        lastStart = Math.max(lastStart, row.getLong(START));
        lastEnd = Math.max(lastEnd, row.getLong(END));
      } else {
        TaskContext.get().killTaskIfInterrupted();
        row = new GenericInternalRow(rowWidth);
        row.setLong(START, empties.start());
        row.setLong(END, empties.end());
        empties.advance();
      }
      return new JoinedRow(row, key);
    }
  }
}
