package dev.sash.custom.exec;

import dev.sash.api.Clock;
import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Orderings;
import java.util.function.BooleanSupplier;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** One pass over a sorted partition. It holds the current key's open windows, and no rows. */
final class BatchPass {
  record Factory(Program program, StructType output, SQLMetric outputRows, SQLMetric spillSize)
      implements PartitionEvaluatorFactory<InternalRow, InternalRow> {
    @Override
    public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
      return (partition, inputs) -> {
        BatchPass pass = new BatchPass(program, inputs.head());
        TaskContext.get()
            .addTaskCompletionListener(
                (TaskCompletionListener)
                    task -> spillSize.add(pass.evaluator.aggregates.spilledBytes()));
        UnsafeProjection unsafe = UnsafeProjection.create(output);
        BooleanSupplier step = pass::step;
        return Scala.<InternalRow>untilNull(() -> pass.evaluator.next(step))
            .map(
                row -> {
                  outputRows.add(1L);
                  return unsafe.apply(row);
                });
      };
    }
  }

  private final Iterator<InternalRow> rows;
  private final Evaluator evaluator;
  private final boolean hasTimers;
  private final int keyOrdinal;
  private final BaseOrdering keyOrder;

  /** The first row of the current key. */
  private @Nullable InternalRow key;

  /** The row that was read and not yet handled. */
  private @Nullable InternalRow row;

  private boolean rowHasKey;

  private BatchPass(Program program, Iterator<InternalRow> rows) {
    this.rows = rows;
    this.evaluator = new Evaluator(program, true);
    this.hasTimers = program.clock() == Clock.EVENT_TIME;
    this.keyOrdinal = program.row().size();
    this.keyOrder = Orderings.of(program.key(), keyOrdinal);
  }

  private boolean step() {
    if (row == null && rows.hasNext()) {
      row = rows.next();
      rowHasKey = key != null && keyOrder.compare(key, row) == 0;
    }
    if (row == null || !rowHasKey) {
      if (hasTimers && evaluator.windows.fireAfterEnd()) {
        return true;
      }
      if (row == null) {
        return false;
      }
      key = row.copy();
      rowHasKey = true;
      evaluator.startKey(key, keyOrdinal);
    }
    long time = row.getLong(0);
    if (!(hasTimers && evaluator.windows.fireNext(time))) {
      evaluator.onRow(row, time);
      row = null;
    }
    return true;
  }
}
