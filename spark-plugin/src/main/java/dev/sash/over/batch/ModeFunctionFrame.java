package dev.sash.over.batch;

import dev.sash.catalyst.shim.major.AggregateOptions;
import dev.sash.function.aggregate.DistinctSet;
import dev.sash.operator.Argument;
import dev.sash.over.call.Call;
import dev.sash.sliding.Tallies;
import dev.sash.sliding.Tallies.Tally;
import java.util.Comparator;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.jspecify.annotations.Nullable;

/** MODE in O(log distinct values). Where the call does not say, the least of tied values wins. */
final class ModeFunctionFrame extends BestRowsFunctionFrame {
  private final boolean breaksTies;
  private final DistinctSet numbers;
  private final Tallies<Object> tallies;
  private @Nullable Tally<Object> winner;

  /** A whole partition is counted once anyway. */
  static boolean accepts(Call call) {
    return Collected.isSqlMode(call.function()) && !call.distinct() && !call.isOverWholePartition();
  }

  ModeFunctionFrame(Call call, FrameContext context) {
    super(call, call.arguments().get(0), context);
    Mode function = (Mode) call.function();
    Comparator<Object> order = ascending(function.dataType());
    breaksTies = AggregateOptions.breaksTies(function);
    numbers = context.distinctSet(call);
    tallies = new Tallies<>(AggregateOptions.prefersGreatest(function) ? order.reversed() : order);
  }

  @Override
  protected void add(Argument value, long position) {
    int number = (int) numbers.get(enteringRow(position));
    Tally<Object> tally = number == 0 ? tallies.open(hold(position)) : tallies.get(number);
    if (number == 0) {
      numbers.put(enteringRow(position), tally.number());
    }
    tally.position = Math.max(tally.position, position);
    tallies.increase(tally);
  }

  @Override
  protected void remove(Argument value, long position) {
    Tally<Object> tally = tallies.get((int) numbers.get(leavingRow(position)));
    if (tallies.decrease(tally)) {
      numbers.put(leavingRow(position), 0);
      release(tally.value());
    }
  }

  @Override
  void clearValues() {
    numbers.clear();
    tallies.clear();
  }

  @Override
  boolean isTied() {
    return !breaksTies && tallies.isTied();
  }

  @Override
  boolean findWinners() {
    Tally<Object> before = winner;
    winner = tallies.top();
    return winner != before;
  }

  @Override
  void foldWinners() {
    if (winner != null) {
      fold.add(winner.position);
    }
  }
}
