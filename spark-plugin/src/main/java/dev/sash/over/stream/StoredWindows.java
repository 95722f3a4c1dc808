package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.stream.manifest.Resumption;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A checkpoint's windows, which a query's chains of windows take in turn, from the top down. */
final class StoredWindows {
  /** The columns of the windows planned so far that are {@link Warmth#COLD}. */
  final TracedColumns cold = new TracedColumns();

  /**
   * Their results that come from new calls. What a later window stored under such a name is stale.
   */
  final TracedColumns added = new TracedColumns();

  private final Resumption resumption;
  private final LogicalPlan query;

  private int taken;

  StoredWindows(Resumption resumption, LogicalPlan query) {
    this.resumption = resumption;
    this.query = query;
  }

  Resumption resumption() {
    return resumption;
  }

  boolean isEmpty() {
    return resumption.calls().isEmpty();
  }

  /** Those that no chain has taken. */
  List<StoredWindow> remaining() {
    return IntStream.range(taken, resumption.calls().size())
        .mapToObj(index -> StoredWindow.of(resumption, index))
        .toList();
  }

  void take(int windows) {
    taken += windows;
  }

  /** Whether all the query's windows lie between these two operators. */
  boolean areAllBetween(LogicalPlan top, LogicalPlan input) {
    return fences(input) == 0 && fences(top) == fences(query);
  }

  private static long fences(LogicalPlan plan) {
    return Scala.list(plan.map(operator -> operator)).stream()
        .filter(StreamFence.class::isInstance)
        .count();
  }
}
