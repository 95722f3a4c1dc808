package dev.sash.over.plan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.node.Metric;
import dev.sash.operator.Batches;
import dev.sash.operator.ReadsBatches;
import dev.sash.over.batch.Algorithm;
import dev.sash.over.batch.WindowMetrics;
import dev.sash.over.batch.WindowTask;
import dev.sash.over.call.Call;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExecBase;
import scala.collection.immutable.Seq;

/**
 * {@code SashWindow} in EXPLAIN: Spark's window operator, for the calls that have an {@link
 * Algorithm}.
 */
public final class SashWindowExec extends JavaUnaryExec implements WindowExecBase, ReadsBatches {
  private static final Metric PARTITIONS =
      Metric.count("numPartitions", "number of window partitions");

  private final Seq<NamedExpression> windowExpression;
  private final Seq<Expression> partitionSpec;
  private final Seq<SortOrder> orderSpec;

  public SashWindowExec(
      Seq<NamedExpression> windowExpression,
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      SparkPlan child) {
    super(windowExpression, partitionSpec, orderSpec, child);
    this.windowExpression = windowExpression;
    this.partitionSpec = partitionSpec;
    this.orderSpec = orderSpec;
  }

  @Override
  public Seq<NamedExpression> windowExpression() {
    return windowExpression;
  }

  @Override
  public Seq<Expression> partitionSpec() {
    return partitionSpec;
  }

  @Override
  public Seq<SortOrder> orderSpec() {
    return orderSpec;
  }

  @Override
  public Partitioning outputPartitioning() {
    return WindowExecBase.super.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return WindowExecBase.super.outputOrdering();
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return WindowExecBase.super.requiredChildDistribution();
  }

  @Override
  public Seq<Seq<SortOrder>> requiredChildOrdering() {
    return WindowExecBase.super.requiredChildOrdering();
  }

  @Override
  public Seq<Attribute> output() {
    return WindowExecBase.super.output();
  }

  @Override
  public String argString(int maxFields) {
    Seq<String> algorithms =
        Scala.seq(
            Call.in(Scala.list(windowExpression)).stream()
                .map(
                    call ->
                        call.describe()
                            + ": "
                            + Algorithm.choose(call).map(Algorithm::label).orElse("?"))
                .toList());
    return super.argString(maxFields)
        + ", algorithms: "
        + org.apache.spark.sql.catalyst.util.package$.MODULE$.truncatedString(
            algorithms, "[", ", ", "]", maxFields);
  }

  @Override
  protected List<Metric> shownMetrics() {
    return List.of(Metric.OUTPUT_ROWS, PARTITIONS, Metric.PEAK_MEMORY, Metric.SPILL_SIZE);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    WindowMetrics metrics =
        new WindowMetrics(
            metric(Metric.OUTPUT_ROWS),
            metric(PARTITIONS),
            metric(Metric.PEAK_MEMORY),
            metric(Metric.SPILL_SIZE));
    return Batches.map(
        child.execute(),
        child.output(),
        output(),
        new WindowTask(windowExpression, partitionSpec, orderSpec, child.output(), metrics));
  }
}
