package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.stream.manifest.Resumption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A checkpoint's windows, which a query's chains of windows take in turn, from the top down. */
final class StoredWindows {
  private final Resumption resumption;
  private final LogicalPlan query;
  private final Set<Attribute> cold = new HashSet<>();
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

  /** Notes a column of a window that has been planned as {@link Warmth#COLD}. */
  void addCold(Attribute column) {
    cold.add(column);
  }

  /** Those columns, and what a plan computes from them. */
  AttributeSet coldIn(LogicalPlan plan) {
    AttributeSet found = Columns.set(Scala.seq(cold));
    if (cold.isEmpty()) {
      return found;
    }
    for (LogicalPlan child : Scala.list(plan.children())) {
      found = found.$plus$plus(coldIn(child));
    }
    for (Expression column : Scala.list(plan.expressions())) {
      if (column instanceof Alias alias && alias.references().intersect(found).nonEmpty()) {
        found = found.$plus(alias.toAttribute());
      }
    }
    return found;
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
