package dev.sash.over.top;

import dev.sash.catalyst.RunsWindows;
import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.shim.Distributions;
import dev.sash.memory.column.ReadsBatches;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.AllTuples$;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** {@code SashTop} in EXPLAIN: keeps the best rows of each key, in no order. */
public final class SashTopExec extends JavaUnaryExec implements ReadsBatches, RunsWindows {
  private static final long serialVersionUID = 1L;

  /** Before the shuffle it may keep more rows than it must. */
  public enum Side {
    PARTIAL,
    FINAL
  }

  private final TopRule rule;
  private final Side side;
  private final Seq<Expression> partitionSpec;
  private final Seq<SortOrder> orderSpec;
  private final Seq<Attribute> ranks;
  private final SparkPlan child;
  private @Nullable Map<String, SQLMetric> metrics;

  /** Each of {@code ranks} is a new column with the row's rank. */
  public SashTopExec(
      TopRule rule,
      Side side,
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      Seq<Attribute> ranks,
      SparkPlan child) {
    super(rule, side, partitionSpec, orderSpec, ranks, child);
    this.rule = rule;
    this.side = side;
    this.partitionSpec = partitionSpec;
    this.orderSpec = orderSpec;
    this.ranks = ranks;
    this.child = child;
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new SashTopExec(rule, side, partitionSpec, orderSpec, ranks, newChild);
  }

  @Override
  public Seq<Attribute> output() {
    return Columns.concat(Scala.list(child.output()), Scala.list(ranks));
  }

  @Override
  public AttributeSet producedAttributes() {
    return Columns.set(ranks);
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    if (side == Side.PARTIAL) {
      return Scala.seqOf(UnspecifiedDistribution$.MODULE$);
    }
    return Scala.seqOf(
        partitionSpec.isEmpty()
            ? AllTuples$.MODULE$
            : Distributions.clustered(partitionSpec, child));
  }

  @Override
  public synchronized Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      metrics =
          Scala.map(
              java.util.Map.of(
                  "numOutputRows", SQLMetrics.createMetric(sparkContext(), "number of output rows"),
                  "peakMemory", SQLMetrics.createSizeMetric(sparkContext(), "peak memory", -1),
                  "spillSize", SQLMetrics.createSizeMetric(sparkContext(), "spill size", -1)));
    }
    return metrics;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    TopTask task =
        new TopTask(
            rule,
            side,
            partitionSpec,
            orderSpec,
            child.output(),
            output(),
            longMetric("numOutputRows"),
            longMetric("peakMemory"),
            longMetric("spillSize"));
    return child.execute().mapPartitionsWithEvaluator(task, ClassTag.apply(InternalRow.class));
  }

  boolean isPartialOf(SashTopExec other) {
    return side == Side.PARTIAL
        && other.side == Side.FINAL
        && partitionSpec.equals(other.partitionSpec)
        && orderSpec.equals(other.orderSpec)
        && rule.equals(other.rule);
  }

  @Override
  public List<String> windows() {
    return List.of(
        rule + RunsWindows.over(partitionSpec, orderSpec) + ", without sorting the other rows");
  }
}
