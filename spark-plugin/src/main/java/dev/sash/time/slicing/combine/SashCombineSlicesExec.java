package dev.sash.time.slicing.combine;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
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
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Merges sorted slices into windows. EXPLAIN calls it {@code SashCombineSlices}. */
public final class SashCombineSlicesExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  private final Combination combination;
  private final SparkPlan child;
  private @Nullable Map<String, SQLMetric> metrics;

  public SashCombineSlicesExec(Combination combination, SparkPlan child) {
    super(combination, child);
    this.combination = combination;
    this.child = child;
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
  public synchronized Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      metrics =
          Scala.map(
              java.util.Map.of(
                  "numSlices",
                  SQLMetrics.createMetric(sparkContext(), "number of slices"),
                  "numOutputRows",
                  SQLMetrics.createMetric(sparkContext(), "number of output rows"),
                  "peakMemory",
                  SQLMetrics.createSizeMetric(sparkContext(), "peak memory", -1),
                  "spillSize",
                  SQLMetrics.createSizeMetric(sparkContext(), "spill size", -1)));
    }
    return metrics;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    // Locals, so that the task does not carry the plan.
    Combination what = combination;
    Seq<Attribute> input = child.output();
    WindowsOfSlices.Metrics counters =
        new WindowsOfSlices.Metrics(
            longMetric("numSlices"),
            longMetric("numOutputRows"),
            longMetric("peakMemory"),
            longMetric("spillSize"));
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

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new SashCombineSlicesExec(combination, newChild);
  }
}
