package dev.sash.over.batch;

import dev.sash.catalyst.expression.Projections;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.DistinctKey;
import dev.sash.function.aggregate.DistinctSet;
import dev.sash.memory.BatchBuffer;
import dev.sash.memory.TaskPages;
import dev.sash.operator.Argument;
import dev.sash.operator.Slots;
import dev.sash.over.call.Call;
import dev.sash.over.frame.Framing;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.immutable.Seq;

/**
 * What a {@link FunctionFrame} reads and writes.
 *
 * @param results one row for each row of a batch
 * @param field the first of its fields in those rows
 */
record FrameContext(
    Seq<Attribute> input,
    BatchBuffer rows,
    TaskPages pages,
    Framing framing,
    Slots results,
    int field) {

  public FrameContext plusFields(int count) {
    return new FrameContext(input, rows, pages, framing, results, field + count);
  }

  public AggregateDriver driver(List<Call> calls) {
    return new AggregateDriver(calls.stream().map(Call::aggregate).toList(), input);
  }

  /** A set of the values of a call's arguments. */
  public DistinctSet distinctSet(Call call) {
    List<Expression> values = call.varyingArguments().stream().map(this::bound).toList();
    return new DistinctSet(new DistinctKey(values), pages.budget(call::describe));
  }

  public Expression bound(Expression expression) {
    return Projections.bind(expression, input);
  }

  public Argument argument(Expression expression) {
    return new Argument(expression, input, rows);
  }
}
