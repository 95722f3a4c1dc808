package dev.sash.over.batch;

import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.DistinctSet;
import dev.sash.memory.BatchBuffer;
import dev.sash.operator.Argument;
import dev.sash.operator.Slots;
import dev.sash.over.call.Call;
import dev.sash.over.frame.Piece;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Spark's own aggregate functions on the rows that an algorithm gives them, and their last results,
 * which any number of rows can share. A call with DISTINCT must be alone, and passes over repeats.
 * So must one with a carry, from which it starts.
 */
final class Fold {
  private final AggregateDriver driver;
  private final Slots buffer;
  private final BufferUpdate update;
  private final AggregateDriver.Results evaluation;
  private final Slots values;
  private final int[] objectFields;
  private final @Nullable Object[] previous;

  private final @Nullable LongPredicate isNew;
  private final @Nullable DistinctSet seen;
  private final @Nullable InternalRow carry;

  Fold(List<Call> calls, FrameContext context) {
    driver = context.driver(calls);
    buffer = new Slots(1, driver.layout().types().size());
    IntStream.range(0, buffer.numFields()).forEach(buffer::setNullAt);
    update = new BufferUpdate(driver, buffer, context);
    evaluation = driver.results(0);
    values = new Slots(1, calls.size());
    objectFields =
        IntStream.range(0, calls.size())
            .filter(call -> !UnsafeRow.isMutable(calls.get(call).function().dataType()))
            .toArray();
    previous = new Object[calls.size()];

    Call call = calls.get(0);
    carry = call.carry().orElse(null);
    if (call.distinct()) {
      DistinctSet set = context.distinctSet(call);
      Argument passes = context.argument(call.filtered(Literal.TrueLiteral()));
      BatchBuffer.Cursor rows = context.rows().cursor();
      seen = set;
      isNew = position -> passes.read(position) && set.add(rows.at(position));
    } else {
      seen = null;
      isNew = null;
    }
  }

  void clear() {
    if (carry == null) {
      driver.initialize(buffer);
    } else {
      driver.restore(buffer, carry);
    }
    if (seen != null) {
      seen.clear();
    }
  }

  void add(long position) {
    if (isNew == null || isNew.test(position)) {
      update.add(position);
    }
  }

  /** Starts anew with the rows of one frame of a batch, and evaluates them. */
  void rescan(Piece[] pieces, int index) {
    clear();
    for (Piece piece : pieces) {
      for (long position = piece.starts[index]; position < piece.ends[index]; position++) {
        add(position);
      }
    }
    evaluate();
  }

  /** A result that has not changed stays one object: a running maximum may be a long string. */
  void evaluate() {
    evaluation.write(buffer, values);
    for (int call : objectFields) {
      Object value = values.genericGet(call);
      if (haveSameBytes(value, previous[call])) {
        values.update(call, previous[call]);
      } else {
        previous[call] = value;
      }
    }
  }

  /** Copies the results of the last evaluation. */
  void write(Slots results, int field) {
    results.copyFrom(values, field);
  }

  private static boolean haveSameBytes(@Nullable Object value, @Nullable Object other) {
    return (value instanceof UTF8String
            || value instanceof byte[]
            || value instanceof UnsafeRow
            || value instanceof UnsafeArrayData)
        && Objects.deepEquals(value, other);
  }
}
