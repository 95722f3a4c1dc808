package dev.sash.over.totals;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.node.JavaExec;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.IdentityBroadcastMode$;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * {@code SashAwaitTotals} in EXPLAIN: keeps adaptive execution from shuffling a window's rows until
 * they have been measured. The next plan no longer has it. Should Spark keep the old plan, it
 * passes the rows on.
 */
public final class SashAwaitTotalsExec extends JavaExec {

  private final SparkPlan rows;

  public SashAwaitTotalsExec(SparkPlan rows, SparkPlan measuring) {
    super(rows, measuring);
    this.rows = rows;
  }

  @Override
  public Seq<Attribute> output() {
    return rows.output();
  }

  @Override
  public Partitioning outputPartitioning() {
    return rows.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return rows.outputOrdering();
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seqOf(
        UnspecifiedDistribution$.MODULE$,
        new BroadcastDistribution(IdentityBroadcastMode$.MODULE$));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return rows.execute();
  }
}
