package dev.sash.over.function;

import dev.sash.catalyst.Projections;
import dev.sash.memory.BatchBuffer;
import dev.sash.memory.ValueLayout;
import dev.sash.over.framing.Argument;
import dev.sash.sliding.MonotonicDeque;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.jspecify.annotations.Nullable;

/**
 * MIN and MAX in amortised O(1) with a monotonic deque, and the other functions that select one row
 * of the frame: MIN_BY and MAX_BY, whose value is not their key, and FIRST and LAST, whose keys are
 * all equal. The deque holds positions, and the values stay in their rows.
 */
final class SlidingWindowMinMaxFunctionFrame extends FunctionFrame {
  private final MonotonicDeque deque;

  private final Argument value;

  /** Null in the rows that cannot be selected. */
  private final Argument key;

  /** Applied to a long key: the first makes all keys equal, the second reverses their order. */
  private final long keyMask;

  private final long keyFlip;
  private final boolean latestWins;

  /** For keys that are not longs: whether the entering row beats the one at a position. */
  private final @Nullable LongPredicate beats;

  private long end;

  static boolean accepts(Expression function) {
    return function instanceof Min
        || function instanceof Max
        || function instanceof MaxMinBy
        || function instanceof First
        || function instanceof Last;
  }

  SlidingWindowMinMaxFunctionFrame(Call call, FrameContext context) {
    super(context);
    Expression function = call.function();
    boolean positional = function instanceof First || function instanceof Last;
    boolean greatest = function instanceof Max || function instanceof MaxBy;
    Expression keyExpression = key(call);
    deque = new MonotonicDeque(context.pages());

    value = context.argument(call.arguments().get(0));
    key = context.argument(call.filtered(keyExpression));
    keyMask = positional ? 0 : -1;
    keyFlip = greatest ? -1 : 0;
    latestWins = function instanceof MaxMinBy || function instanceof Last;
    beats =
        key.layout() == ValueLayout.OBJECT ? comparison(keyExpression, greatest, context) : null;
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      long start = starts[index];
      deque.removeBefore(start);
      for (end = Math.max(end, start); end < ends[index]; end++) {
        add();
      }
      long winner = deque.winner();
      if (winner == MonotonicDeque.NONE) {
        results.at(index).setNullAt(field);
      } else {
        value.copy(winner, results.at(index), field);
      }
    }
  }

  private void add() {
    if (!key.read(end)) {
      return;
    }
    if (beats == null) {
      deque.add(end, (key.key() & keyMask) ^ keyFlip, latestWins);
    } else {
      deque.add(end, beats);
    }
  }

  private LongPredicate comparison(Expression compared, boolean greatest, FrameContext context) {
    BaseOrdering ordering = Projections.ordering(List.of(compared), context.input());
    BatchBuffer.Cursor entering = context.rows().cursor();
    BatchBuffer.Cursor rivals = context.rows().cursor();
    return position -> {
      int order = ordering.compare(entering.at(end), rivals.at(position));
      return order == 0 ? latestWins : order > 0 == greatest;
    };
  }

  private static Expression key(Call call) {
    Expression function = call.function();
    Expression value = call.arguments().get(0);
    if (function instanceof MaxMinBy selection) {
      return selection.orderingExpr();
    } else if (function instanceof Min || function instanceof Max) {
      return value;
    }
    boolean ignoresNulls =
        function instanceof First first ? first.ignoreNulls() : ((Last) function).ignoreNulls();
    return Projections.when(
        ignoresNulls ? Optional.of(new IsNotNull(value)) : Optional.empty(), Literal.TrueLiteral());
  }
}
