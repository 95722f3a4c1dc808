package dev.sash.custom.exec;

import static java.util.Objects.requireNonNull;

import dev.sash.api.Column;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.custom.codec.Codec;
import dev.sash.custom.codec.FunctionClass;
import dev.sash.trigger.BoundFunction;
import dev.sash.trigger.Host;
import dev.sash.trigger.KeyWindows;
import dev.sash.trigger.WindowFunctionException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.jspecify.annotations.Nullable;
import scala.Function2;

/** Runs a program on Catalyst's rows, one key at a time, in one task. */
final class Evaluator implements Host<WindowAggregates.Slot> {
  final FunctionClass function;
  final KeyWindows<?, ?, WindowAggregates.Slot> windows;
  final WindowAggregates aggregates;

  private final Program program;
  private final TaskContext task = TaskContext.get();
  private final List<Function<InternalRow, @Nullable Object>> columns = new ArrayList<>();
  private final int resultWidth;
  private final Queue<InternalRow> emitted = new ArrayDeque<>();

  /** The firings of the row or timer being handled, still without their aggregates. */
  private final List<@Nullable Object[]> unsettled = new ArrayList<>();

  private final @Nullable Object[] key;
  private InternalRow row = InternalRow.empty();

  /** A stream stores all of a key's windows in one row, so gains nothing if it may park them. */
  Evaluator(Program program, boolean mayPark) {
    this.program = program;
    this.function = program.invocation().load();
    BoundFunction<?, ?> bound;
    try {
      bound = program.invocation().bind(function);
    } catch (WindowFunctionException refusal) {
      throw reported(refusal);
    }
    this.windows = new KeyWindows<>(bound, this, program.limits());
    this.aggregates = new WindowAggregates(program, windows::openWindows, mayPark);
    this.resultWidth = function.columns().size();
    this.key = new Object[program.key().size()];
    for (Column<?> column : bound.columns()) {
      Integer ordinal = 1 + columns.size();
      Function2<SpecializedGetters, Object, Object> getter =
          InternalRow.getAccessor(program.row().apply(ordinal).dataType(), true);
      Codec codec = FunctionClass.codec(column);
      columns.add(input -> codec.decode(getter.apply(input, ordinal)));
    }
  }

  /** Starts on the key that begins at this ordinal of a row that nothing will overwrite. */
  void startKey(InternalRow source, int ordinal) {
    aggregates.endKey();
    windows.clear();
    for (int index = 0; index < key.length; index++) {
      key[index] = source.get(ordinal + index, program.key().apply(index).dataType());
    }
  }

  void onRow(InternalRow input, long time) {
    row = input;
    aggregates.nextRow();
    windows.onRow(time);
  }

  @Nullable Object encodeState(Record state) {
    try {
      return function.state().encode(state);
    } catch (RuntimeException failure) {
      throw reported(
          new WindowFunctionException(
              function.name(), "cannot store its state: " + failure, failure));
    }
  }

  Record decodeState(InternalRow stored) {
    try {
      return (Record) requireNonNull(function.state().decode(stored));
    } catch (RuntimeException failure) {
      throw reported(
          new WindowFunctionException(
              function.name(), "cannot read its state: " + failure, failure));
    }
  }

  /** Takes steps until there is a row of output. Null once a step says that there are no more. */
  @Nullable InternalRow next(BooleanSupplier step) {
    try {
      while (emitted.isEmpty() && step.getAsBoolean()) {
        // Timers can keep a task busy without reading a row, which is where Spark would check.
        task.killTaskIfInterrupted();
      }
    } catch (WindowFunctionException failure) {
      throw reported(failure);
    }
    return emitted.poll();
  }

  @Override
  public @Nullable Object value(int column) {
    return columns.get(column).apply(row);
  }

  @Override
  public WindowAggregates.Slot newAggregates() {
    return aggregates.open();
  }

  @Override
  public void accumulate(WindowAggregates.Slot slot) {
    aggregates.add(slot, row);
  }

  @Override
  public void emit(Record result, WindowAggregates.Slot slot) {
    Object[] values = Arrays.copyOf(key, key.length + resultWidth + program.aggregates().size());
    GenericInternalRow encoded =
        (GenericInternalRow) requireNonNull(function.result().encode(result));
    System.arraycopy(encoded.values(), 0, values, key.length, resultWidth);
    unsettled.add(values);
  }

  /** Most windows close as they fire, and their aggregates need not be copied to go on. */
  @Override
  public void settle(WindowAggregates.Slot slot, boolean closed) {
    if (!unsettled.isEmpty()) {
      for (int index = 0; index < unsettled.size(); index++) {
        boolean last = closed && index == unsettled.size() - 1;
        aggregates.evaluate(slot, last, unsettled.get(index), key.length + resultWidth);
        emitted.add(new GenericInternalRow(unsettled.get(index)));
      }
      unsettled.clear();
    }
    if (closed) {
      aggregates.close(slot);
    }
  }

  int aggregateCount() {
    return program.aggregates().size();
  }

  private RuntimeException reported(WindowFunctionException failure) {
    return Errors.failure(
        Condition.functionFailed(function.name()), failure, program.position().origin());
  }
}
