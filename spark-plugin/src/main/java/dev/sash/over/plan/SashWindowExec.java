package dev.sash.over.plan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.memory.column.ReadsBatches;
import dev.sash.over.WindowMetrics;
import dev.sash.over.WindowTask;
import dev.sash.over.function.Algorithm;
import dev.sash.over.function.Call;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.window.WindowExecBase;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * {@code SashWindow} in EXPLAIN: Spark's window operator, for the calls that have an {@link
 * Algorithm}.
 */
public final class SashWindowExec extends JavaUnaryExec implements WindowExecBase, ReadsBatches {
  private static final long serialVersionUID = 1L;

  private final Seq<NamedExpression> windowExpression;
  private final Seq<Expression> partitionSpec;
  private final Seq<SortOrder> orderSpec;
  private final SparkPlan child;
  private @Nullable WindowMetrics windowMetrics;

  public SashWindowExec(
      Seq<NamedExpression> windowExpression,
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      SparkPlan child) {
    super(windowExpression, partitionSpec, orderSpec, child);
    this.windowExpression = windowExpression;
    this.partitionSpec = partitionSpec;
    this.orderSpec = orderSpec;
    this.child = child;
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
  public SparkPlan child() {
    return child;
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new SashWindowExec(windowExpression, partitionSpec, orderSpec, newChild);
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
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(windowMetrics().byName());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child.execute().mapPartitionsWithEvaluator(newTask(), ClassTag.apply(InternalRow.class));
  }

  private WindowTask newTask() {
    return new WindowTask(
        windowExpression, partitionSpec, orderSpec, child.output(), windowMetrics());
  }

  private synchronized WindowMetrics windowMetrics() {
    if (windowMetrics == null) {
      windowMetrics = WindowMetrics.register(sparkContext());
    }
    return windowMetrics;
  }
}
