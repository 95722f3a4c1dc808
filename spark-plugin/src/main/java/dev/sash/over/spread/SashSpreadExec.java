package dev.sash.over.spread;

import dev.sash.catalyst.Fallbacks;
import dev.sash.catalyst.Scala;
import dev.sash.catalyst.Switches;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.memory.column.ReadsBatches;
import dev.sash.over.WindowMetrics;
import dev.sash.over.plan.Inputs;
import dev.sash.over.spread.cut.GivenRowsExec;
import dev.sash.over.spread.cut.RowForm;
import dev.sash.over.spread.cut.Sample;
import dev.sash.sort.SashSortExec;
import java.util.Collections;
import java.util.HashMap;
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
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * {@code SashSpread} in EXPLAIN: shuffles, sorts and evaluates a window in as many tasks as its
 * rows are worth. It reads its child more than once.
 */
public final class SashSpreadExec extends JavaUnaryExec implements ReadsBatches {
  private static final long serialVersionUID = 1L;

  private static final String OUTPUT_ROWS = "numOutputRows";
  private static final String RANGES = "numRanges";
  private static final String HALO_ROWS = "numHaloRows";

  private final Seq<NamedExpression> windowExpression;
  private final Seq<Expression> partitionSpec;
  private final Seq<SortOrder> orderSpec;
  private final boolean staged;
  private final boolean gathered;
  private final SparkPlan child;
  private @Nullable WindowMetrics windowMetrics;
  private scala.collection.immutable.@Nullable Map<String, SQLMetric> metrics;

  /**
   * A child that must run only once is {@code staged}: it goes through the shuffle that Spark would
   * use for one task, and each map task's output is then read on its own. Under a limit the ranges
   * are {@code gathered}: one task goes through as many as it needs, in their order.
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
    this.child = child;
  }

  Seq<NamedExpression> windowExpression() {
    return windowExpression;
  }

  Seq<Expression> partitionSpec() {
    return partitionSpec;
  }

  Seq<SortOrder> orderSpec() {
    return orderSpec;
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new SashSpreadExec(
        windowExpression, partitionSpec, orderSpec, staged, gathered, newChild);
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
  public synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      java.util.Map<String, SQLMetric> all = new HashMap<>(windowMetrics().byName());
      all.remove("numPartitions");
      all.put(OUTPUT_ROWS, SQLMetrics.createMetric(sparkContext(), "number of output rows"));
      all.put(RANGES, SQLMetrics.createMetric(sparkContext(), "number of ranges"));
      all.put(HALO_ROWS, SQLMetrics.createMetric(sparkContext(), "number of rows in halos"));
      metrics = Scala.map(all);
    }
    return metrics;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    // The exchange and the sort that it makes take their session from the thread.
    RDD<InternalRow> ranges = session().withActive(this::spread);
    return gathered ? InOrder.gather(ranges) : ranges;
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
    longMetric(RANGES).set(tasks.size());
    longMetric(HALO_ROWS).set(haloRows);
    SQLMetrics.postDriverMetricUpdates(
        sparkContext(),
        sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        Scala.seqOf(longMetric(RANGES), longMetric(HALO_ROWS)));
    return RangeTask.run(
        tasks,
        sorted,
        new RangeTask.Shared(
            partitionSpec, orderSpec, columns, output(), windowMetrics(), longMetric(OUTPUT_ROWS)));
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

  private synchronized WindowMetrics windowMetrics() {
    if (windowMetrics == null) {
      windowMetrics = WindowMetrics.register(sparkContext());
    }
    return windowMetrics;
  }
}
