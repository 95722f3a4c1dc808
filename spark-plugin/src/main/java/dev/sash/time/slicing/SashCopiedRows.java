package dev.sash.time.slicing;

import dev.sash.catalyst.node.JavaLogicalPlan;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.math.BigInt;

/**
 * Corrects the size of rows that are copied into their windows, and does no work. Spark estimates a
 * {@code Generate} at the size of its input, and would broadcast a thousand copies of it.
 */
public final class SashCopiedRows extends JavaLogicalPlan {

  private final long overlap;
  private final LogicalPlan child;

  public SashCopiedRows(long overlap, LogicalPlan child) {
    super(overlap, child);
    this.overlap = overlap;
    this.child = child;
  }

  static LogicalPlan around(LogicalPlan plan) {
    if (plan instanceof SashCopiedRows outer && outer.child instanceof SashCopiedRows inner) {
      return inner; // The rule runs until nothing changes.
    }
    return PlanOperators.copiesOf(plan)
        .filter(copies -> !plan.isStreaming())
        .<LogicalPlan>map(copies -> new SashCopiedRows(copies.generator().grid().overlap(), plan))
        .orElse(plan);
  }

  static Statistics multiplied(Statistics input, long factor) {
    return new Statistics(
        input.sizeInBytes().$times(BigInt.apply(factor)),
        Option.empty(),
        input.attributeStats(),
        false);
  }

  @Override
  public Statistics stats() {
    return multiplied(child.stats(), overlap);
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }
}
