package dev.sash.over.function;

import dev.sash.catalyst.Projections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.SizeBasedWindowFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;

/**
 * Declarative functions, ranks included, over frames that start with their partition. Each row
 * updates the buffer once and in order, exactly as in Spark, and is then no longer needed.
 */
final class RunningWindowFunctionFrame extends FunctionFrame {
  private final Slots buffer;
  private final MutableProjection initialize;
  private final BufferUpdate update;
  private final MutableProjection result;
  private long start = -1;
  private long end;

  /** NTILE, CUME_DIST and PERCENT_RANK need the partition's size, so they cannot stream. */
  static boolean accepts(Expression function) {
    return function instanceof DeclarativeAggregate
        && !(function instanceof SizeBasedWindowFunction);
  }

  RunningWindowFunctionFrame(List<Call> calls, FrameContext context) {
    super(context);
    AggregateBuffers buffers = new AggregateBuffers(calls);
    buffer = new Slots(1, buffers.types().size());
    initialize = Projections.projection(buffers.initial()).target(buffer);
    update = new BufferUpdate(buffers, buffer, context);
    result = Projections.projection(field, buffers.evaluate()).target(results);
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      if (starts[index] != start) {
        start = starts[index];
        end = start;
        initialize.apply(buffer);
      }
      while (end < ends[index]) {
        update.add(end++);
      }
      results.at(index);
      result.apply(buffer);
    }
  }

  @Override
  public long firstNeeded() {
    return end;
  }
}
