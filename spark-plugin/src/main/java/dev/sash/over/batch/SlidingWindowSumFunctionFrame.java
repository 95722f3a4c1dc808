package dev.sash.over.batch;

import dev.sash.catalyst.expression.Projections;
import dev.sash.function.Kind;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.BufferLayout;
import dev.sash.operator.Argument;
import dev.sash.operator.Slots;
import dev.sash.over.call.Call;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DoubleType;
import org.jspecify.annotations.Nullable;

/**
 * COUNT, SUM and AVG by adding and removing rows: for exact types, whose total is kept wider than
 * Spark keeps it so that no order overflows, and for DISTINCT. Spark's own expression turns the
 * total into the result.
 */
final class SlidingWindowSumFunctionFrame extends RemovingFunctionFrame {

  private final @Nullable Total total;
  private final Slots empty;
  private final Slots buffer;
  private final boolean isAverage;
  private final AggregateDriver.Results result;
  private long count;

  static boolean accepts(Call call) {
    return call.kind().is(Kind.COUNT, Kind.SUM, Kind.AVERAGE)
        && !(call.aggregate().function().aggBufferAttributes().head().dataType()
            instanceof DoubleType);
  }

  SlidingWindowSumFunctionFrame(Call call, FrameContext context) {
    super(call, counted(call.arguments()), context);
    AggregateDriver driver = context.driver(List.of(call));
    BufferLayout buffers = driver.layout();
    total =
        call.kind() == Kind.COUNT ? null : Total.of(call.arguments().get(0).dataType(), buffers);
    isAverage = call.kind() == Kind.AVERAGE;
    buffer = new Slots(1, buffers.types().size());
    empty = new Slots(1, buffers.types().size());
    driver.initialize(empty);
    result = driver.results(field);
  }

  @Override
  protected void add(Argument value, long position) {
    count++;
    if (total != null) {
      total.add(value);
    }
  }

  @Override
  protected void remove(Argument value, long position) {
    count--;
    if (total != null) {
      total.remove(value);
    }
  }

  @Override
  protected void clear() {
    count = 0;
    if (total != null) {
      total.clear();
    }
  }

  /** Spark's buffers are (sum), (sum, isEmpty), whose flag stays false, and (sum, count). */
  @Override
  protected void write(boolean changed) {
    if (total == null) {
      results.setLong(field, count);
    } else if (count == 0) {
      result.write(empty, results);
    } else {
      total.write(buffer);
      if (isAverage) {
        buffer.setLong(1, count);
      }
      result.write(buffer, results);
    }
  }

  /** COUNT of several columns counts the rows where none is null. */
  private static Expression counted(List<Expression> arguments) {
    return arguments.size() == 1
        ? arguments.get(0)
        : Projections.when(
            arguments.stream().<Expression>map(IsNotNull::new).reduce(And::new),
            Literal.TrueLiteral());
  }
}
