package dev.sash.exchange;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.memory.column.BatchSchema;
import dev.sash.memory.column.BatchSource;
import dev.sash.memory.column.BatchedRows;
import dev.sash.memory.column.KeyColumns;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Spark's projection on batches. The columns that it only passes on cost nothing. */
public final class SashProjectExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  private final Seq<NamedExpression> columns;
  private final SparkPlan child;

  public SashProjectExec(Seq<NamedExpression> columns, SparkPlan child) {
    super(columns, child);
    this.columns = columns;
    this.child = child;
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.mapped(columns, NamedExpression::toAttribute);
  }

  @Override
  public Partitioning outputPartitioning() {
    return new ProjectExec(columns, child).outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return new ProjectExec(columns, child).outputOrdering();
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new SashProjectExec(columns, newChild);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child
        .execute()
        .mapPartitionsWithEvaluator(
            new Projector(Scala.mapped(columns, Columns::value), child.output()),
            ClassTag.apply(InternalRow.class));
  }

  private record Projector(Seq<Expression> values, Seq<Attribute> input)
      implements PartitionEvaluatorFactory<InternalRow, InternalRow> {
    @Override
    public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
      KeyColumns found = new KeyColumns(Scala.list(values), input);
      int[] ordinals = found.ordinals();
      return (partition, inputs) ->
          new BatchedRows(
              BatchSource.of(inputs.head(), found.input())
                  .map(batch -> found.addTo(batch).select(ordinals)),
              BatchSchema.of(values));
    }
  }
}
