package dev.sash.over.batch;

import dev.sash.column.BatchSource;
import dev.sash.operator.Batches;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import scala.collection.immutable.Seq;

/** What a task needs to run {@code SashWindow}. */
public record WindowTask(
    Seq<NamedExpression> results,
    Seq<Expression> partitionSpec,
    Seq<SortOrder> orderSpec,
    Seq<Attribute> input,
    WindowMetrics metrics)
    implements Batches.Step {
  /** The sorted rows, with a column for each result. */
  @Override
  public BatchSource apply(int partition, BatchSource sorted) {
    return new WindowOperator(this, sorted, TaskContext.get());
  }
}
