package dev.sash.over;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.memory.column.BatchSchema;
import dev.sash.memory.column.BatchSource;
import dev.sash.memory.column.BatchedRows;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import scala.collection.immutable.Seq;

/** What a task needs to run {@code SashWindow}. */
public final class WindowTask implements PartitionEvaluatorFactory<InternalRow, InternalRow> {
  private static final long serialVersionUID = 1L;

  final Seq<NamedExpression> results;
  final Seq<Expression> partitionSpec;
  final Seq<SortOrder> orderSpec;
  final Seq<Attribute> input;
  final WindowMetrics metrics;

  public WindowTask(
      Seq<NamedExpression> results,
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      Seq<Attribute> input,
      WindowMetrics metrics) {
    this.results = results;
    this.partitionSpec = partitionSpec;
    this.orderSpec = orderSpec;
    this.input = input;
    this.metrics = metrics;
  }

  /** The sorted rows, with a column for each result. */
  public BatchSource run(scala.collection.Iterator<InternalRow> sorted) {
    return new WindowOperator(
        this, BatchSource.of(sorted, BatchSchema.of(input)), TaskContext.get());
  }

  @Override
  public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
    return (partition, inputs) -> {
      Seq<Expression> added = Scala.mapped(results, NamedExpression::toAttribute);
      return new BatchedRows(
          run(inputs.head()),
          BatchSchema.of(Columns.<Expression>concat(Scala.list(input), Scala.list(added))));
    };
  }
}
