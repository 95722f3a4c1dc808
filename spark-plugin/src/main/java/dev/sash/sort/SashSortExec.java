package dev.sash.sort;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.memory.TaskPages;
import dev.sash.memory.column.ReadsBatches;
import java.io.Serializable;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Sorts each partition of its child, like Spark's local {@code Sort}, with the same metrics. */
public final class SashSortExec extends JavaUnaryExec implements ReadsBatches {
  private static final long serialVersionUID = 1L;

  private final Seq<SortOrder> sortOrder;
  private final SparkPlan child;
  private @Nullable Map<String, SQLMetric> metrics;

  /** The memory of the task that deserialised this copy of the plan. */
  private transient @Nullable TaskPages memory;

  public SashSortExec(Seq<SortOrder> sortOrder, SparkPlan child) {
    super(sortOrder, child);
    this.sortOrder = sortOrder;
    this.child = child;
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new SashSortExec(sortOrder, newChild);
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
  public synchronized Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      metrics =
          Scala.map(
              java.util.Map.of(
                  "sortTime", SQLMetrics.createTimingMetric(sparkContext(), "sort time", -1),
                  "peakMemory", SQLMetrics.createSizeMetric(sparkContext(), "peak memory", -1),
                  "spillSize", SQLMetrics.createSizeMetric(sparkContext(), "spill size", -1)));
    }
    return metrics;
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
    return child
        .execute()
        .mapPartitions(
            (Function1<Iterator<InternalRow>, Iterator<InternalRow>> & Serializable) this::sort,
            false,
            ClassTag.apply(InternalRow.class));
  }

  private Iterator<InternalRow> sort(Iterator<InternalRow> rows) {
    memory = new TaskPages(TaskContext.get());
    return new SortTask(
            sortOrder,
            output(),
            longMetric("sortTime"),
            longMetric("peakMemory"),
            longMetric("spillSize"))
        .run(rows, memory);
  }
}
