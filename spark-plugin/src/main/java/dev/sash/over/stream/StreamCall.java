package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.function.Traits;
import dev.sash.function.aggregate.FilteredAggregate;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A call whose arguments are constants, or fields of the rows that frames hold.
 *
 * @param column where its value goes in a row of the output
 */
record StreamCall(
    StreamMethod method,
    Expression function,
    @Nullable Expression filter,
    boolean distinct,
    int column)
    implements Serializable {

  public StreamCall with(StreamMethod other) {
    return new StreamCall(other, function, filter, distinct, column);
  }

  Traits traits() {
    return Traits.of(function);
  }

  Expression argument(int index) {
    return function.children().apply(index);
  }

  FilteredAggregate aggregate() {
    return new FilteredAggregate((AggregateFunction) function, filter);
  }

  boolean passes(InternalRow row) {
    return filter == null || Boolean.TRUE.equals(filter.eval(row));
  }

  /** Those of its stored buffer, if it is an aggregate. */
  List<DataType> bufferTypes() {
    return function instanceof AggregateFunction aggregate
        ? Scala.list(aggregate.aggBufferAttributes()).stream()
            .map(AttributeReference::dataType)
            .toList()
        : List.of();
  }

  /** The fields that its arguments read. */
  List<BoundReference> fields() {
    return Columns.descendants(function)
        .filter(BoundReference.class::isInstance)
        .map(BoundReference.class::cast)
        .distinct()
        .toList();
  }
}
