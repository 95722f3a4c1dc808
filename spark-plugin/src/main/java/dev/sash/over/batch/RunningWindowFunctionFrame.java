package dev.sash.over.batch;

import dev.sash.over.call.Call;
import java.util.List;

/**
 * Any aggregate over frames that start with their partition. Each row updates the buffer once and
 * in order, exactly as in Spark, and is then no longer needed.
 */
final class RunningWindowFunctionFrame extends FunctionFrame {
  private final Fold fold;
  private long start = -1;
  private long end;

  RunningWindowFunctionFrame(List<Call> calls, FrameContext context) {
    super(context);
    fold = new Fold(calls, context);
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      if (starts[index] != start || ends[index] != end) {
        if (starts[index] != start) {
          start = starts[index];
          end = start;
          fold.clear();
        }
        while (end < ends[index]) {
          fold.add(end++);
        }
        fold.evaluate();
      }
      fold.write(results.at(index), field);
    }
  }

  @Override
  public long firstNeeded() {
    return end;
  }
}
