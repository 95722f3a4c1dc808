package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.node.Metric;
import dev.sash.catalyst.plan.Fallbacks;
import dev.sash.operator.Batches;
import dev.sash.operator.ReadsBatches;
import dev.sash.operator.sort.SashSortExec;
import dev.sash.over.batch.WindowMetrics;
import dev.sash.over.plan.Inputs;
import dev.sash.settings.Switches;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.physical.AllTuples$;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import scala.collection.immutable.Seq;

/**
 * {@code SashSpread} in EXPLAIN: shuffles, sorts and evaluates a window in as many tasks as its
 * rows are worth. It reads its child more than once.
 */
public final class SashSpreadExec extends JavaUnaryExec implements ReadsBatches {
  private static final Metric RANGES = Metric.count("numRanges", "number of ranges");
  private static final Metric HALO_ROWS = Metric.count("numHaloRows", "number of rows in halos");

  private final Seq<NamedExpression> windowExpression;
  private final Seq<Expression> partitionSpec;
  private final Seq<SortOrder> orderSpec;
  private final boolean staged;
  private final boolean gathered;

  /**
   * A child that must run only once is {@code staged}: it goes through the shuffle that Spark would
   * use for one task, and each map task's output is then read on its own. Under a limit the ranges
   * are {@code gathered}: one task goes through as many as it calls, in their order.
   */
  public SashSpreadExec(
      Seq<NamedExpression> windowExpression,
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      boolean staged,
      boolean gathered,
      SparkPlan child) {
    super(windowExpression, partitionSpec, orderSpec, staged, gathered, child);
    this.windowExpression = windowExpression;
    this.partitionSpec = partitionSpec;
    this.orderSpec = orderSpec;
    this.staged = staged;
    this.gathered = gathered;
  }

  Seq<NamedExpression> windowExpression() {
    return windowExpression;
  }

  @Override
  public Seq<Attribute> output() {
    return Columns.concat(
        Scala.list(child.output()),
        Scala.list(Scala.mapped(windowExpression, NamedExpression::toAttribute)));
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seqOf(staged ? AllTuples$.MODULE$ : UnspecifiedDistribution$.MODULE$);
  }

  @Override
  public Partitioning outputPartitioning() {
    if (gathered) {
      return SinglePartition$.MODULE$;
    }
    return partitionSpec.isEmpty() ? new OrderedRanges(orderSpec) : new UnknownPartitioning(0);
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Columns.sortOf(partitionSpec, orderSpec);
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return Scala.<Object>seqOf(windowExpression, partitionSpec, orderSpec).iterator();
  }

  @Override
  protected List<Metric> shownMetrics() {
    return List.of(Metric.OUTPUT_ROWS, RANGES, HALO_ROWS, Metric.PEAK_MEMORY, Metric.SPILL_SIZE);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    // The exchange and the sort that it makes take their session from the thread.
    RDD<InternalRow> ranges = session().withActive(this::spread);
    return gathered
        ? Batches.map(InOrder.gather(ranges), output(), output(), (partition, rows) -> rows)
        : ranges;
  }

  private RDD<InternalRow> spread() {
    Optional<ShuffleExchangeLike> shuffle = Shuffles.exchange(child).filter(any -> staged);
    boolean hasFewRows =
        shuffle
            .filter(rows -> Shuffles.rowsOf(rows) < Switches.SPREAD_MIN_ROWS.get(conf()))
            .isPresent();
    if (hasFewRows || (staged && shuffle.isEmpty())) {
      return inOneTask(shuffle);
    }
    Repeatability input = Repeatability.byMapTask(child);
    if (input == Repeatability.OTHER_ROWS) {
      Fallbacks.record(this, Spreadable.reason(Spreadable.CHANGING_INPUT));
      return inOneTask(shuffle);
    }
    RDD<InternalRow> parts = shuffle.map(Shuffles::byMapTask).orElseGet(child::execute);
    if (parts.getNumPartitions() <= 1 && isSorted()) {
      return whole(parts);
    }
    RowForm form =
        RowForm.of(child.output(), partitionSpec, orderSpec, input == Repeatability.SAME_ORDER);
    return new Spreading(this, form).run(parts, ranges -> sample(parts, form, ranges));
  }

  /**
   * Spark would have given it the rows of a window below in one piece, so those keep their order.
   */
  private RDD<InternalRow> inOneTask(Optional<ShuffleExchangeLike> shuffle) {
    RDD<InternalRow> rows =
        shuffle
            .filter(any -> Shuffles.holdsRanges(child))
            .map(Shuffles::byMapTask)
            .orElseGet(child::execute);
    boolean isOnePartition = rows.getNumPartitions() <= 1;
    if (isOnePartition && isSorted()) {
      return whole(rows);
    }
    SparkPlan all = new GivenRowsExec(child.output(), isOnePartition ? rows : InOrder.gather(rows));
    return whole(
        (outputOrdering().isEmpty() ? all : new SashSortExec(outputOrdering(), all)).execute());
  }

  private RDD<InternalRow> whole(RDD<InternalRow> sorted) {
    List<RangeTask> tasks =
        Collections.nCopies(sorted.getNumPartitions(), RangeTask.all(windowExpression));
    return run(tasks, sorted, child.output(), 0);
  }

  /** The sorted rows have these columns, and one partition for each task. */
  RDD<InternalRow> run(
      List<RangeTask> tasks, RDD<InternalRow> sorted, Seq<Attribute> columns, long haloRows) {
    metric(RANGES).set(tasks.size());
    metric(HALO_ROWS).set(haloRows);
    SQLMetrics.postDriverMetricUpdates(
        sparkContext(),
        sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        Scala.seqOf(metric(RANGES), metric(HALO_ROWS)));
    return RangeTask.run(
        tasks,
        sorted,
        new RangeTask.Shared(
            partitionSpec,
            orderSpec,
            columns,
            output(),
            new WindowMetrics(null, null, metric(Metric.PEAK_MEMORY), metric(Metric.SPILL_SIZE)),
            metric(Metric.OUTPUT_ROWS)));
  }

  /** Files are sampled by their keys' columns alone. */
  private Sample sample(RDD<InternalRow> rows, RowForm form, int ranges) {
    if (!staged
        && partitionSpec.isEmpty()
        && Scala.optional(logicalLink()).orElse(null) instanceof Window window) {
      RowForm narrow = form.narrowed();
      return Sample.take(Inputs.read(window.child(), narrow.input(), session()), narrow, ranges);
    }
    return Sample.take(rows, form, ranges);
  }

  private boolean isSorted() {
    return SortOrder.orderingSatisfies(child.outputOrdering(), outputOrdering());
  }
}
