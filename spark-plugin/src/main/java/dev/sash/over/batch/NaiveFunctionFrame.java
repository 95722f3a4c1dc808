package dev.sash.over.batch;

import dev.sash.over.call.Call;
import java.util.List;

/** Any aggregate over any frame in O(width): each new frame is folded anew, exactly as in Spark. */
final class NaiveFunctionFrame extends FunctionFrame {
  private final Fold fold;
  private long start = -1;
  private long end;

  NaiveFunctionFrame(List<Call> calls, FrameContext context) {
    super(context);
    fold = new Fold(calls, context);
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      if (starts[index] != start || ends[index] != end || pieces.length > 1) {
        start = starts[index];
        end = ends[index];
        fold.rescan(pieces, index);
      }
      fold.write(results.at(index), field);
    }
  }
}
