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
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.QueryPlan$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.physical.AllTuples$;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import scala.collection.immutable.Seq;

/**
 * {@code SashSpread} in EXPLAIN: shuffles, sorts and evaluates a window in as many tasks as its
 * rows are worth. It reads its child more than once.
 */
public final class SashSpreadExec extends JavaUnaryExec implements ReadsBatches {
  private static final Metric RANGES = Metric.count("numRanges", "number of ranges");
  private static final Metric HALO_ROWS = Metric.count("numHaloRows", "number of rows in halos");

  private final Seq<Seq<NamedExpression>> steps;
  private final Seq<Expression> partitionSpec;
  private final Seq<SortOrder> orderSpec;
  private final boolean staged;
  private final boolean gathered;

  /**
   * The steps are those of a {@link Stack}. A child that must run only once is {@code staged}: it
   * goes through the shuffle that Spark would use for one task, and each map task's output is then
   * read on its own. Under a limit the ranges are {@code gathered}: one task goes through as many
   * as it calls, in their order.
   */
  public SashSpreadExec(
      Seq<Seq<NamedExpression>> steps,
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      boolean staged,
      boolean gathered,
      SparkPlan child) {
    super(steps, partitionSpec, orderSpec, staged, gathered, child);
    this.steps = steps;
    this.partitionSpec = partitionSpec;
    this.orderSpec = orderSpec;
    this.staged = staged;
    this.gathered = gathered;
  }

  Seq<Seq<NamedExpression>> steps() {
    return steps;
  }

  /** The columns that all steps add. */
  Seq<NamedExpression> windowExpression() {
    return Scala.seq(
        Scala.list(steps).stream().flatMap(step -> Scala.list(step).stream()).toList());
  }

  @Override
  public AttributeSet producedAttributes() {
    return Columns.set(added());
  }

  /** Spark's own would keep the ids by which a step reads an earlier one, and so reuse nothing. */
  @Override
  public SparkPlan doCanonicalize() {
    Seq<Attribute> columns = output();
    return mapExpressions(
            each ->
                each instanceof Alias alias
                    ? Columns.standingFor(
                        byPosition(alias.toAttribute(), columns),
                        byPosition(alias.child(), columns))
                    : byPosition(each, columns))
        .withNewChildren(Scala.seqOf(child.canonicalized()));
  }

  @Override
  public Seq<Attribute> output() {
    return Columns.concat(Scala.list(child.output()), Scala.list(added()));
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
    return Scala.<Object>seqOf(windowExpression(), partitionSpec, orderSpec).iterator();
  }

  @Override
  protected List<Metric> shownMetrics() {
    return List.of(Metric.OUTPUT_ROWS, RANGES, HALO_ROWS, Metric.PEAK_MEMORY, Metric.SPILL_SIZE);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    // The exchange and the sort that it makes take their session from the thread.
    RDD<InternalRow> ranges = session().withActive(this::spread);
    return gathered ? InOrder.gather(ranges, output(), 1) : ranges;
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
    return new Spreading(this, form)
        .run(parts, (ranges, rangeRows) -> sample(parts, form, ranges, rangeRows));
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
    if (rows.getNumPartitions() <= 1 && isSorted()) {
      return whole(rows);
    }
    SparkPlan all = new GivenRowsExec(child.output(), InOrder.gather(rows, child.output(), 1));
    return whole(
        (outputOrdering().isEmpty() ? all : new SashSortExec(outputOrdering(), all)).execute());
  }

  private RDD<InternalRow> whole(RDD<InternalRow> sorted) {
    List<RangeTask> tasks = Collections.nCopies(sorted.getNumPartitions(), RangeTask.all(steps));
    return run(tasks, sorted, child.output(), 0, Integer.MAX_VALUE);
  }

  /** The window's result. The sorted rows have these columns, and one partition for each range. */
  RDD<InternalRow> run(
      List<RangeTask> tasks,
      RDD<InternalRow> sorted,
      Seq<Attribute> columns,
      long haloRows,
      int mostTasks) {
    metric(RANGES).set(tasks.size());
    metric(HALO_ROWS).set(haloRows);
    SQLMetrics.postDriverMetricUpdates(
        sparkContext(),
        sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        Scala.seqOf(metric(RANGES), metric(HALO_ROWS)));
    SQLMetric outputRows = metric(Metric.OUTPUT_ROWS);
    return Batches.map(
        InOrder.gather(evaluate(tasks, sorted, columns), output(), mostTasks),
        output(),
        output(),
        (partition, rows) ->
            rows.map(
                batch -> {
                  outputRows.add(batch.size());
                  return batch;
                }));
  }

  /**
   * A task costs a launch and often a file, so where Spark coalesces partitions, one takes several
   * ranges. There are whole rounds of tasks for the cores, and about minRows rows at most in each.
   */
  int tasksFor(long rows) {
    if (!conf().adaptiveExecutionEnabled()
        || !conf().coalesceShufflePartitionsEnabled()
        || !partitionSpec.isEmpty()) {
      return Integer.MAX_VALUE;
    }
    int cores = sparkContext().defaultParallelism();
    double rounds = Math.ceil((double) rows / Switches.SPREAD_MIN_ROWS.get(conf()) / cores);
    return (int) (Math.max(1, rounds) * cores);
  }

  /** The rows with the columns of those steps that the tasks have. */
  RDD<InternalRow> evaluate(
      List<RangeTask> tasks, RDD<InternalRow> sorted, Seq<Attribute> columns) {
    return RangeTask.run(
        tasks,
        sorted,
        new RangeTask.Shared(
            partitionSpec,
            orderSpec,
            columns,
            child.output(),
            new WindowMetrics(null, null, metric(Metric.PEAK_MEMORY), metric(Metric.SPILL_SIZE))));
  }

  /** Files are sampled by their keys' columns alone. */
  private Sample sample(RDD<InternalRow> rows, RowForm form, int ranges, int rangeRows) {
    if (!staged
        && partitionSpec.isEmpty()
        && Scala.optional(logicalLink()).orElse(null) instanceof Window window) {
      RowForm narrow = form.narrowed();
      return Sample.take(
          Inputs.read(inputOf(window), narrow.input(), session()), narrow, ranges, rangeRows);
    }
    return Sample.take(rows, form, ranges, rangeRows);
  }

  /** What lies under the stack that ends in this operator. Files have no window. */
  private static LogicalPlan inputOf(LogicalPlan operator) {
    return operator.containsPattern(TreePattern.WINDOW())
        ? inputOf(operator.children().head())
        : operator;
  }

  private Seq<Attribute> added() {
    return Scala.mapped(windowExpression(), NamedExpression::toAttribute);
  }

  private static <T extends Expression> T byPosition(T value, Seq<Attribute> columns) {
    return QueryPlan$.MODULE$.normalizeExpressions(value, package$.MODULE$.AttributeSeq(columns));
  }

  private boolean isSorted() {
    return SortOrder.orderingSatisfies(child.outputOrdering(), outputOrdering());
  }
}
