package dev.sash.time.session;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.node.Metric;
import dev.sash.function.aggregate.FilteredAggregate;
import dev.sash.memory.TaskPages;
import dev.sash.operator.Batches;
import dev.sash.operator.GivesBatches;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.immutable.Seq;

/**
 * {@code SashSessionBuffers} in EXPLAIN: a partial aggregation that rests while it gains nothing.
 */
public final class SashSessionBuffersExec extends JavaUnaryExec implements GivesBatches {
  private final Seq<NamedExpression> groups;
  private final Seq<AggregateExpression> calls;
  private final Seq<Attribute> buffers;

  /** The calls are declarative, and their buffers have a fixed width. */
  public SashSessionBuffersExec(
      Seq<NamedExpression> groups,
      Seq<AggregateExpression> calls,
      Seq<Attribute> buffers,
      SparkPlan child) {
    super(groups, calls, buffers, child);
    this.groups = groups;
    this.calls = calls;
    this.buffers = buffers;
  }

  @Override
  public Seq<Attribute> output() {
    return Columns.concat(
        Scala.list(Scala.mapped(groups, NamedExpression::toAttribute)), Scala.list(buffers));
  }

  @Override
  public AttributeSet producedAttributes() {
    return Columns.set(buffers);
  }

  @Override
  public Partitioning outputPartitioning() {
    return new ProjectExec(groups, child).outputPartitioning();
  }

  @Override
  protected List<Metric> shownMetrics() {
    return List.of(Metric.OUTPUT_ROWS);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    // Locals, so that the task does not carry the plan.
    Seq<Expression> values = Scala.mapped(groups, Columns::value);
    Seq<FilteredAggregate> aggregates =
        Scala.mapped(
            calls,
            call ->
                new FilteredAggregate(
                    call.aggregateFunction(), Scala.optional(call.filter()).orElse(null)));
    Seq<Attribute> input = child.output();
    SQLMetric given = metric(Metric.OUTPUT_ROWS);
    return Batches.map(
        child.execute(),
        input,
        output(),
        (partition, rows) ->
            new PartialBuffers(Scala.list(values), Scala.list(aggregates), input)
                .of(rows, new TaskPages(TaskContext.get()))
                .map(
                    batch -> {
                      given.add(batch.size());
                      return batch;
                    }));
  }
}
