package dev.sash.function.aggregate;

import dev.sash.catalyst.Scala;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedMutableProjection;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.NoOp$;
import org.jspecify.annotations.Nullable;

/**
 * Writes the values of expressions to a row's fields, as copies that point into no input. Its code
 * is compiled on first use, since most operators need only some of an aggregate's steps.
 */
final class Assignments {
  private final Supplier<List<Expression>> source;
  private @Nullable MutableProjection projection;
  private boolean compiled;

  /** Fields that the projection would leave pointing into its input. */
  private BoundReference[] borrowed = {};

  /** The expressions are bound, and a {@code NoOp} leaves its field alone. */
  Assignments(Supplier<List<Expression>> source) {
    this.source = source;
  }

  void apply(InternalRow input, InternalRow target) {
    if (!compiled) {
      compile();
    }
    if (projection == null) {
      return;
    }
    projection.target(target).apply(input);
    for (BoundReference field : borrowed) {
      Object value = field.eval(target);
      if (value != null) {
        target.update(field.ordinal(), InternalRow.copyValue(value));
      }
    }
  }

  private void compile() {
    List<Expression> expressions = source.get();
    if (!expressions.stream().allMatch(NoOp$.class::isInstance)) {
      projection = MutableProjection.create(Scala.seq(expressions));
      projection.initialize(TaskContext.getPartitionId());
    }
    // Spark's interpreter copies only the strings of the default collation.
    if (projection instanceof InterpretedMutableProjection) {
      borrowed =
          IntStream.range(0, expressions.size())
              .mapToObj(field -> new BoundReference(field, expressions.get(field).dataType(), true))
              .filter(field -> !UnsafeRow.isMutable(field.dataType()))
              .toArray(BoundReference[]::new);
    }
    compiled = true;
  }
}
