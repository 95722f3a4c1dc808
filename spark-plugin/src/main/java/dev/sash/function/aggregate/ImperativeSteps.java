package dev.sash.function.aggregate;

import dev.sash.catalyst.expression.Columns;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The steps of one imperative aggregate, whose state lies in its fields of the buffer. */
sealed class ImperativeSteps permits ObjectSteps {
  /** Which of the driver's aggregates this is. */
  final int index;

  private final ImperativeAggregate function;
  private final @Nullable Expression filter;

  ImperativeSteps(int index, ImperativeAggregate function, @Nullable Expression filter) {
    this.index = index;
    this.function = function;
    this.filter = filter;
  }

  static ImperativeSteps of(int index, FilteredAggregate aggregate, BufferLayout layout) {
    int offset = layout.offset(index);
    ImperativeAggregate placed =
        ((ImperativeAggregate) prepared(aggregate.function(), layout))
            .withNewMutableAggBufferOffset(offset)
            .withNewInputAggBufferOffset(offset);
    Expression filter = aggregate.filter() == null ? null : prepared(aggregate.filter(), layout);
    return placed instanceof TypedImperativeAggregate<?> typed
        ? new ObjectSteps(index, typed, filter)
        : new ImperativeSteps(index, placed, filter);
  }

  private static Expression prepared(Expression expression, BufferLayout layout) {
    Expression bound = layout.bindToInput(expression);
    Columns.descendants(bound)
        .filter(Nondeterministic.class::isInstance)
        .forEach(part -> ((Nondeterministic) part).initialize(TaskContext.getPartitionId()));
    return bound;
  }

  final boolean passes(InternalRow row) {
    return filter == null || (filter.eval(row) instanceof Boolean passed && passed);
  }

  final DataType resultType() {
    return function.dataType();
  }

  void initialize(InternalRow buffer) {
    function.initialize(buffer);
  }

  void update(InternalRow buffer, InternalRow row) {
    function.update(buffer, row);
  }

  void merge(InternalRow buffer, InternalRow stored) {
    function.merge(buffer, stored);
  }

  /** With {@code keep}, the buffer is afterwards as it was. */
  @Nullable Object evaluate(InternalRow buffer, boolean keep) {
    return function.eval(buffer);
  }
}
