package dev.sash.custom.exec;

import dev.sash.catalyst.Scala;
import dev.sash.stream.StoredRows;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Runs one of Spark's aggregate functions for any number of windows, in one task. */
final class Aggregator {
  /** One window's progress. Only DISTINCT uses {@code seen}. */
  record Buffer(InternalRow values, Set<UnsafeRow> seen) {}

  private final AggregateCall call;
  private final Seq<DataType> bufferTypes;
  private final Consumer<InternalRow> initialize;
  private final BiConsumer<InternalRow, InternalRow> update;
  private final Function<InternalRow, @Nullable Object> evaluate;
  private final UnsafeProjection distinctKey;
  private final UnsafeProjection storedKey;

  Aggregator(AggregateCall call) {
    this.call = call;
    this.bufferTypes =
        Scala.mapped(call.function().aggBufferAttributes(), AttributeReference::dataType);
    List<BoundReference> keys = call.distinct() ? call.arguments() : List.of();
    this.distinctKey = UnsafeProjection.create(Scala.<Expression>seq(keys));
    this.storedKey =
        UnsafeProjection.create(
            keys.stream().map(BoundReference::dataType).toArray(DataType[]::new));
    if (call.function() instanceof ImperativeAggregate imperative) {
      ImperativeAggregate function = imperative.withNewMutableAggBufferOffset(0);
      this.initialize = function::initialize;
      this.update = function::update;
      this.evaluate = function::eval;
    } else {
      DeclarativeAggregate function = afterBuffer(call.function(), bufferTypes.size());
      Seq<Attribute> fields = Scala.seq(Scala.list(function.aggBufferAttributes()));
      MutableProjection initial = MutableProjection.create(function.initialValues());
      MutableProjection next = MutableProjection.create(function.updateExpressions(), fields);
      MutableProjection result =
          MutableProjection.create(Scala.seqOf(function.evaluateExpression()), fields);
      JoinedRow joined = new JoinedRow();
      DataType type = function.dataType();
      this.initialize = values -> initial.target(values).apply(InternalRow.empty());
      this.update = (values, row) -> next.target(values).apply(joined.apply(values, row));
      this.evaluate = values -> result.apply(values).get(0, type);
    }
  }

  Buffer newBuffer() {
    Buffer buffer = blankBuffer();
    initialize.accept(buffer.values());
    return buffer;
  }

  void add(Buffer buffer, InternalRow row) {
    int filter = call.filter();
    if (filter != AggregateCall.NO_FILTER && (row.isNullAt(filter) || !row.getBoolean(filter))) {
      return;
    }
    if (!call.distinct() || buffer.seen().add(distinctKey.apply(row).copy())) {
      update.accept(buffer.values(), row);
    }
  }

  @Nullable Object result(Buffer buffer) {
    return evaluate.apply(buffer.values());
  }

  /** Returns a row of {@link AggregateCall#storedType}. */
  @SuppressWarnings("unchecked") // The object is the function's own.
  InternalRow store(Buffer buffer) {
    Object[] stored = new Object[bufferTypes.size() + (call.distinct() ? 1 : 0)];
    for (int index = 0; index < bufferTypes.size(); index++) {
      stored[index] = buffer.values().get(index, bufferTypes.apply(index));
    }
    if (call.function() instanceof TypedImperativeAggregate<?> typed) {
      stored[0] = ((TypedImperativeAggregate<Object>) typed).serialize(stored[0]);
    }
    if (call.distinct()) {
      stored[bufferTypes.size()] = new GenericArrayData(buffer.seen().toArray());
    }
    return new GenericInternalRow(stored);
  }

  Buffer restore(InternalRow stored) {
    Buffer buffer = blankBuffer();
    if (call.function() instanceof TypedImperativeAggregate<?> typed) {
      buffer.values().update(0, typed.deserialize(stored.getBinary(0)));
    } else {
      for (int index = 0; index < bufferTypes.size(); index++) {
        buffer.values().update(index, stored.get(index, bufferTypes.apply(index)));
      }
    }
    if (call.distinct()) {
      for (InternalRow key : StoredRows.in(stored, bufferTypes.size())) {
        buffer.seen().add(storedKey.apply(key).copy());
      }
    }
    return buffer;
  }

  private Buffer blankBuffer() {
    return new Buffer(
        new SpecificInternalRow(bufferTypes), call.distinct() ? new HashSet<>() : Set.of());
  }

  /** A declarative update reads the buffer joined to the row, so the row's ordinals move up. */
  private static DeclarativeAggregate afterBuffer(AggregateFunction function, int bufferWidth) {
    return (DeclarativeAggregate)
        function.transformUp(
            Scala.rule(
                part ->
                    part instanceof BoundReference input
                        ? new BoundReference(input.ordinal() + bufferWidth, input.dataType(), true)
                        : part));
  }
}
