package dev.sash.over.batch;

import dev.sash.function.Kind;
import dev.sash.over.call.Call;
import org.jspecify.annotations.Nullable;

/** ROW_NUMBER, RANK and DENSE_RANK. Their frames start with the partition, and they never wait. */
final class RankFunctionFrame extends FunctionFrame {
  private final @Nullable Peers peers;
  private final boolean dense;
  private final long carried;
  private long rank;
  private long next;

  RankFunctionFrame(Call call, FrameContext context) {
    super(context);
    peers = call.kind() == Kind.ROW_NUMBER ? null : new Peers(call.arguments(), context);
    dense = call.kind() == Kind.DENSE_RANK;
    carried = call.carry().map(carry -> carry.getLong(0)).orElse(0L);
  }

  @Override
  public void evaluate(long first, int count) {
    next = first + count;
    if (peers == null) {
      for (index = 0; index < count; index++) {
        results
            .at(index)
            .setInt(field, Math.toIntExact(carried + first + index - starts[index] + 1));
      }
      return;
    }
    for (index = 0; index < count; index++) {
      long before = first + index - starts[index];
      if (before == 0) {
        rank = 1;
      } else if (peers.startsGroup(first + index)) {
        rank = (dense ? rank : before) + 1;
      }
      results.at(index).setInt(field, Math.toIntExact(carried + rank));
    }
  }

  @Override
  public long firstNeeded() {
    return next - 1;
  }
}
