package dev.sash.over.batch;

import dev.sash.operator.Argument;
import dev.sash.over.call.Call;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;

/** MAX_BY and MIN_BY with a count, in O(log width + count). Of tied rows the earlier wins. */
final class TopRowsFunctionFrame extends BestRowsFunctionFrame {
  private record Contender(Object key, long position) {}

  private final int wanted;
  private final Comparator<Object> order;
  private final List<Queue<Contender>> byAge =
      Stream.<Queue<Contender>>generate(ArrayDeque::new).limit(pieces.length).toList();
  private final NavigableSet<Contender> byKey;
  private long[] winners = {};

  /** The arguments are the value, the key and the count. */
  TopRowsFunctionFrame(Call call, FrameContext context) {
    super(call, call.arguments().get(1), context);
    Comparator<Object> ascending = ascending(call.arguments().get(1).dataType());
    wanted = (Integer) call.arguments().get(2).eval(InternalRow.empty());
    order = call.function().prettyName().equals("min_by") ? ascending : ascending.reversed();
    byKey =
        new TreeSet<>(
            Comparator.comparing(Contender::key, order).thenComparingLong(Contender::position));
  }

  @Override
  protected void add(Argument value, long position) {
    Contender contender = new Contender(hold(position), position);
    byAge.get(piece).add(contender);
    byKey.add(contender);
  }

  @Override
  protected void remove(Argument value, long position) {
    Contender oldest = byAge.get(piece).remove();
    byKey.remove(oldest);
    release(oldest.key());
  }

  @Override
  void clearValues() {
    byAge.forEach(Queue::clear);
    byKey.clear();
  }

  @Override
  boolean isTied() {
    Iterator<Contender> best = byKey.iterator();
    Object previous = null;
    for (int seen = 0; seen <= wanted && best.hasNext(); seen++) {
      Object key = best.next().key();
      if (previous != null && order.compare(previous, key) == 0) {
        return true;
      }
      previous = key;
    }
    return false;
  }

  @Override
  boolean findWinners() {
    long[] before = winners;
    Iterator<Contender> best = byKey.iterator();
    winners = new long[Math.min(wanted, byKey.size())];
    Arrays.setAll(winners, rank -> best.next().position());
    return !Arrays.equals(before, winners);
  }

  @Override
  void foldWinners() {
    Arrays.stream(winners).sorted().forEach(fold::add);
  }
}
