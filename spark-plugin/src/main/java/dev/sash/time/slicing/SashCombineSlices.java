package dev.sash.time.slicing;

import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaLogicalPlan;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import scala.collection.immutable.Seq;

/** The second half of a sliced aggregation: a row for each window and key. */
public final class SashCombineSlices extends JavaLogicalPlan {

  private final Combination combination;
  private final LogicalPlan child;

  public SashCombineSlices(Combination combination, LogicalPlan child) {
    super(combination, child);
    this.combination = combination;
    this.child = child;
  }

  Combination combination() {
    return combination;
  }

  @Override
  public Seq<Attribute> output() {
    return combination.output();
  }

  @Override
  public AttributeSet producedAttributes() {
    return Columns.set(combination.produced());
  }

  @Override
  public Statistics stats() {
    return SashCopiedRows.multiplied(child.stats(), combination.grids().model().overlap());
  }
}
