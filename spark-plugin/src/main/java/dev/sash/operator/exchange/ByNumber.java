package dev.sash.operator.exchange;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;

/** Sends each row to the partition whose number it holds. It must stand in no plan. */
public final class ByNumber extends HashPartitioning {

  public ByNumber(Expression partition, int partitions) {
    super(Scala.seqOf(partition), partitions);
  }

  @Override
  public Expression partitionIdExpression() {
    return expressions().head();
  }
}
