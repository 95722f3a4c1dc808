package dev.sash.operator.sort;

import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.node.Metric;
import dev.sash.column.BatchSource;
import dev.sash.memory.TaskPages;
import dev.sash.operator.Batches;
import dev.sash.operator.ReadsBatches;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Sorts each partition of its child, like Spark's local {@code Sort}, with the same metrics. */
public final class SashSortExec extends JavaUnaryExec implements ReadsBatches {
  private static final Metric SORT_TIME =
      new Metric("sortTime", "sort time", Metric.Unit.MILLISECONDS);

  private final Seq<SortOrder> sortOrder;

  /** The memory of the task that deserialised this copy of the plan. */
  private transient @Nullable TaskPages memory;

  public SashSortExec(Seq<SortOrder> sortOrder, SparkPlan child) {
    super(sortOrder, child);
    this.sortOrder = sortOrder;
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return sortOrder;
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  protected List<Metric> shownMetrics() {
    return List.of(SORT_TIME, Metric.PEAK_MEMORY, Metric.SPILL_SIZE);
  }

  /** A sort-merge join calls this when it needs no more rows. */
  @Override
  public void cleanupResources() {
    if (memory != null) {
      memory.close();
    }
    super.cleanupResources();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    metrics(); // They must be registered on the driver, before the plan is serialised.
    return Batches.map(child.execute(), output(), output(), this::sort);
  }

  private BatchSource sort(int partition, BatchSource rows) {
    memory = new TaskPages(TaskContext.get());
    return new SortTask(
            sortOrder,
            output(),
            metric(SORT_TIME),
            metric(Metric.PEAK_MEMORY),
            metric(Metric.SPILL_SIZE))
        .run(rows, memory);
  }
}
