package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.node.Metric;
import dev.sash.catalyst.shim.Distributions;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Merges sorted slices into windows. EXPLAIN calls it {@code SashCombineSlices}. */
public final class SashCombineSlicesExec extends JavaUnaryExec {
  private static final Metric SLICES = Metric.count("numSlices", "number of slices");

  private final Combination combination;

  public SashCombineSlicesExec(Combination combination, SparkPlan child) {
    super(combination, child);
    this.combination = combination;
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
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seqOf(
        combination.inBlocks()
            ? Distributions.clustered(Scala.seq(combination.series()), child)
            : UnspecifiedDistribution$.MODULE$);
  }

  @Override
  public Seq<Seq<SortOrder>> requiredChildOrdering() {
    Seq<Attribute> columns =
        Columns.concat(combination.series(), combination.counted(), List.of(combination.slice()));
    return Scala.seqOf(Scala.<Attribute, SortOrder>mapped(columns, Columns::ascending));
  }

  @Override
  protected List<Metric> shownMetrics() {
    return List.of(SLICES, Metric.OUTPUT_ROWS, Metric.PEAK_MEMORY, Metric.SPILL_SIZE);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    // Locals, so that the task does not carry the plan.
    Combination what = combination;
    Seq<Attribute> input = child.output();
    WindowsOfSlices.Metrics counters =
        new WindowsOfSlices.Metrics(
            metric(SLICES),
            metric(Metric.OUTPUT_ROWS),
            metric(Metric.PEAK_MEMORY),
            metric(Metric.SPILL_SIZE));
    return child
        .execute()
        .mapPartitions(
            (Function1<Iterator<InternalRow>, Iterator<InternalRow>> & Serializable)
                slices ->
                    what.counted().isEmpty()
                        ? new WindowsOfSlices(what, input, slices, counters)
                        : new CountsOfValues(what, input, slices, counters),
            false,
            ClassTag.apply(InternalRow.class));
  }

  /** Spark numbers only a node's top-level columns, and would reuse no exchange above this one. */
  @Override
  public SparkPlan doCanonicalize() {
    Seq<Attribute> columns =
        Columns.concat(Scala.list(child.output()), Scala.list(combination.produced()));
    return new SashCombineSlicesExec(
        QueryPlan.normalizeExpressions(combination, package$.MODULE$.AttributeSeq(columns)),
        child.canonicalized());
  }
}
