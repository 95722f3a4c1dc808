package dev.sash.operator.scan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.column.KeyColumns;
import dev.sash.operator.Batches;
import dev.sash.operator.GivesBatches;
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

/** Spark's projection on batches. The columns that it only passes on cost nothing. */
public final class SashProjectExec extends JavaUnaryExec implements GivesBatches {

  private final Seq<NamedExpression> columns;

  public SashProjectExec(Seq<NamedExpression> columns, SparkPlan child) {
    super(columns, child);
    this.columns = columns;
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
  public RDD<InternalRow> doExecute() {
    // Locals, so that the task does not carry the plan.
    Seq<Expression> values = Scala.mapped(columns, Columns::value);
    Seq<Attribute> input = child.output();
    return Batches.map(
        child.execute(),
        input,
        output(),
        (partition, rows) -> {
          KeyColumns found = new KeyColumns(Scala.list(values), input);
          int[] ordinals = found.ordinals();
          return rows.map(batch -> found.addTo(batch).select(ordinals));
        });
  }
}
