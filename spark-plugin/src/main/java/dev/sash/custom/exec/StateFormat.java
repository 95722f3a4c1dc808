package dev.sash.custom.exec;

import dev.sash.stream.HeldRows;
import dev.sash.stream.StateVariable;
import dev.sash.stream.StoredRows;
import dev.sash.trigger.OpenWindow;
import dev.sash.trigger.Timer;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * What a stream stores for one key. Users' checkpoints hold this, so a change needs a new {@link
 * #VERSION} and a reader for the old one.
 */
final class StateFormat {
  private static final int VERSION = 1;

  static final int WAKE_AT = 0;
  static final int HELD = 1;
  private static final int WINDOWS = 3;

  private StateFormat() {}

  static StateVariable keyVariable(Program program, DataType state) {
    StructType timer =
        new StructType()
            .add("name", DataTypes.StringType)
            .add("time", DataTypes.TimestampType)
            .add("period_micros", DataTypes.LongType);
    StructType window =
        new StructType()
            .add("id", DataTypes.LongType)
            .add("state", state)
            .add("timers", DataTypes.createArrayType(timer));
    int index = 0;
    for (AggregateCall aggregate : program.aggregates()) {
      window = window.add("aggregate" + index++, aggregate.storedType());
    }
    StructType alarm = new StructType().add("wake_at_millis", DataTypes.LongType);
    StructType key =
        HeldRows.addFields(alarm, program.row()).add("windows", DataTypes.createArrayType(window));
    return new StateVariable("windows", VERSION, key.asNullable());
  }

  static InternalRow write(HeldRows held, Evaluator evaluator) {
    InternalRow stored = new GenericInternalRow(WINDOWS + 1);

    held.save(stored, HELD);
    stored.update(
        WINDOWS,
        StoredRows.array(evaluator.windows.openWindows(), window -> write(window, evaluator)));
    return stored;
  }

  static void read(InternalRow stored, HeldRows held, Evaluator evaluator) {
    held.restore(stored, HELD);
    StoredRows.in(stored, WINDOWS).forEach(window -> read(window, evaluator));
  }

  private static InternalRow write(
      OpenWindow<?, ?, WindowAggregates.Slot> window, Evaluator evaluator) {
    Object[] fields = new Object[3 + evaluator.aggregateCount()];
    fields[0] = window.id();
    fields[1] = evaluator.encodeState(window.state());
    fields[2] =
        StoredRows.array(
            window.timers(),
            timer ->
                StoredRows.row(UTF8String.fromString(timer.name()), timer.time(), timer.period()));
    evaluator.aggregates.store(window.aggregates(), fields, 3);
    return StoredRows.row(fields);
  }

  private static void read(InternalRow window, Evaluator evaluator) {
    long id = window.getLong(0);
    List<Timer> timers = new ArrayList<>();
    for (InternalRow timer : StoredRows.in(window, 2)) {
      timers.add(new Timer(timer.getLong(1), id, timer.getString(0), timer.getLong(2)));
    }

    evaluator.windows.restore(
        id,
        evaluator.decodeState(StoredRows.struct(window, 1)),
        evaluator.aggregates.restore(window, 3),
        timers);
  }
}
