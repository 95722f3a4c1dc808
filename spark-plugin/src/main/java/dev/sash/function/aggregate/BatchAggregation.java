package dev.sash.function.aggregate;

import dev.sash.column.BatchRow;
import dev.sash.column.BatchSchema;
import dev.sash.column.ColumnBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Literal;
import scala.collection.immutable.Seq;

/**
 * Adds batches to the buffers of numbered groups. The commonest aggregates go through a column in a
 * loop of their own, and the others through Spark's expressions, row by row.
 */
public final class BatchAggregation {
  private final List<ColumnFold> folds = new ArrayList<>();
  private final AggregateDriver others;
  private final boolean hasOthers;
  private final BatchRow row;

  public BatchAggregation(List<FilteredAggregate> aggregates, Seq<Attribute> input) {
    BufferLayout layout = new BufferLayout(aggregates, input);
    List<FilteredAggregate> left = new ArrayList<>(aggregates);
    for (int index = 0; index < aggregates.size(); index++) {
      Optional<ColumnFold> fold = ColumnFold.of(aggregates.get(index), input, layout.offset(index));
      if (fold.isPresent()) {
        folds.add(fold.get());
        left.set(index, new FilteredAggregate(left.get(index).function(), Literal.FalseLiteral()));
      }
    }
    others = new AggregateDriver(left, input);
    hasOthers = folds.size() < aggregates.size();
    row = new BatchRow(BatchSchema.of(input));
  }

  /**
   * The buffers are new ones of an {@link AggregateDriver} for the same aggregates. They are
   * complete only after {@link #finish}. A sum that overflows may throw, whatever its mode.
   */
  public void add(ColumnBatch batch, int[] groups, List<InternalRow> buffers) {
    for (ColumnFold fold : folds) {
      fold.add(batch, groups, buffers.size());
    }
    for (int index = 0; hasOthers && index < batch.size(); index++) {
      others.update(buffers.get(groups[index]), row.at(batch, index));
    }
  }

  public void finish(List<InternalRow> buffers) {
    folds.forEach(fold -> fold.writeTo(buffers));
  }
}
