package dev.sash.over;

import dev.sash.catalyst.Projections;
import dev.sash.catalyst.Scala;
import dev.sash.over.plan.SashWindowExec;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** What a task needs to run {@code SashWindow}. It is public for generated code. */
public final class WindowTask implements PartitionEvaluatorFactory<InternalRow, InternalRow> {
  private static final long serialVersionUID = 1L;

  final Seq<NamedExpression> results;
  final Seq<Expression> partitionSpec;
  final Seq<SortOrder> orderSpec;
  final Seq<Attribute> input;
  final WindowMetrics metrics;

  public WindowTask(SashWindowExec plan, WindowMetrics metrics) {
    this.results = plan.windowExpression();
    this.partitionSpec = plan.partitionSpec();
    this.orderSpec = plan.orderSpec();
    this.input = plan.child().output();
    this.metrics = metrics;
  }

  public WindowOperator start() {
    return new WindowOperator(this, newResults(), TaskContext.get());
  }

  public ResultFields newResults() {
    return new ResultFields(Scala.list(results), input);
  }

  /** Runs the operator outside whole-stage code generation. */
  @Override
  public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
    return (partition, inputs) -> new Output(inputs.head());
  }

  private final class Output extends AbstractIterator<InternalRow> {
    private final Iterator<InternalRow> rows;
    private final WindowOperator operator;
    private final UnsafeProjection projection;
    private final JoinedRow joined = new JoinedRow();
    private boolean ready;

    Output(Iterator<InternalRow> rows) {
      ResultFields fields = newResults();
      List<Expression> columns = new ArrayList<>(Projections.references(input));
      columns.addAll(fields.expressions());
      this.rows = rows;
      this.operator = new WindowOperator(WindowTask.this, fields, TaskContext.get());
      this.projection = UnsafeProjection.create(Scala.seq(columns));
    }

    @Override
    public boolean hasNext() {
      while (!ready && !operator.isClosed()) {
        ready = operator.next();
        if (!ready && !operator.isClosed()) {
          fill();
        }
      }
      return ready;
    }

    @Override
    public InternalRow next() {
      if (!hasNext()) {
        throw new java.util.NoSuchElementException();
      }
      ready = false;
      return projection.apply(joined.apply(operator.row(), operator.values()));
    }

    private void fill() {
      while (rows.hasNext()) {
        if (operator.add((UnsafeRow) rows.next())) {
          return;
        }
      }
      operator.finish();
    }
  }
}
