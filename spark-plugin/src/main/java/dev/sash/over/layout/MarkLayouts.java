package dev.sash.over.layout;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/** Plans nothing. Spark shows it the root of a query first, and again for each adaptive plan. */
public final class MarkLayouts extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (plan instanceof ReturnAnswer) {
      Layout.mark(plan);
    }
    return Scala.seqOf();
  }
}
