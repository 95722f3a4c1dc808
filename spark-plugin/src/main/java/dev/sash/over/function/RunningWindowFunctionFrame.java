package dev.sash.over.function;

import dev.sash.aggregate.AggregateDriver;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SizeBasedWindowFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;

/**
 * Declarative functions, ranks included, over frames that start with their partition. Each row
 * updates the buffer once and in order, exactly as in Spark, and is then no longer needed.
 */
final class RunningWindowFunctionFrame extends FunctionFrame {
  private final Slots buffer;
  private final AggregateDriver driver;
  private final BufferUpdate update;
  private final AggregateDriver.Results result;
  private long start = -1;
  private long end;

  /** NTILE, CUME_DIST and PERCENT_RANK need the partition's size, so they cannot stream. */
  static boolean accepts(Expression function) {
    return function instanceof DeclarativeAggregate
        && !(function instanceof SizeBasedWindowFunction);
  }

  RunningWindowFunctionFrame(List<Call> calls, FrameContext context) {
    super(context);
    driver = context.driver(calls);
    buffer = new Slots(1, driver.layout().types().size());
    update = new BufferUpdate(driver, buffer, context);
    result = driver.results(field);
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      if (starts[index] != start) {
        start = starts[index];
        end = start;
        driver.initialize(buffer);
      }
      while (end < ends[index]) {
        update.add(end++);
      }
      result.write(buffer, results.at(index));
    }
  }

  @Override
  public long firstNeeded() {
    return end;
  }
}
