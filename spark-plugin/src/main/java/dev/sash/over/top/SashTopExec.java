package dev.sash.over.top;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.node.Metric;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.catalyst.shim.Distributions;
import dev.sash.operator.Batches;
import dev.sash.operator.ReadsBatches;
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
import scala.collection.immutable.Seq;

/** {@code SashTop} in EXPLAIN: keeps the best rows of each key. */
public final class SashTopExec extends JavaUnaryExec implements ReadsBatches, RunsWindows {

  /** What it promises of its rows. */
  public enum Side {
    /** Before the shuffle it may keep more rows than it must. */
    PARTIAL,
    /** They are in no order. */
    FINAL,
    /** They are in the window's order. */
    SORTED
  }

  private final TopRule rule;
  private final Side side;
  private final Seq<Expression> partitionSpec;
  private final Seq<SortOrder> orderSpec;
  private final Seq<Attribute> ranks;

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
  public Seq<SortOrder> outputOrdering() {
    return side == Side.SORTED ? Columns.sortOf(partitionSpec, orderSpec) : Scala.seqOf();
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
  protected List<Metric> shownMetrics() {
    return List.of(Metric.OUTPUT_ROWS, Metric.PEAK_MEMORY, Metric.SPILL_SIZE);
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
            metric(Metric.OUTPUT_ROWS),
            metric(Metric.PEAK_MEMORY),
            metric(Metric.SPILL_SIZE));
    return Batches.map(child.execute(), child.output(), output(), task);
  }

  boolean isPartialOf(SashTopExec other) {
    return side == Side.PARTIAL
        && other.side != Side.PARTIAL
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
