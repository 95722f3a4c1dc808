package dev.sash.column;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Gives batches, each once. */
public interface BatchSource {
  /** Null at the end, however often it is asked. */
  @Nullable ColumnBatch nextBatch();

  /** Tells the source that its other batches are not wanted, so that it may free its memory. */
  default void abandon() {}

  default BatchSource map(UnaryOperator<ColumnBatch> change) {
    return () -> {
      ColumnBatch batch = nextBatch();
      return batch == null ? null : change.apply(batch);
    };
  }

  default BatchSource then(BatchSource rest) {
    return () -> {
      ColumnBatch batch = nextBatch();
      return batch == null ? rest.nextBatch() : batch;
    };
  }

  default void forEach(Consumer<ColumnBatch> action) {
    for (ColumnBatch batch = nextBatch(); batch != null; batch = nextBatch()) {
      action.accept(batch);
    }
  }

  /** Gives this batch, if there is one. */
  static BatchSource once(@Nullable ColumnBatch batch) {
    Deque<ColumnBatch> left = new ArrayDeque<>(Stream.ofNullable(batch).toList());
    return left::poll;
  }

  /** Reads what an operator's child returns. Another operator of Sash's passes its batches on. */
  static BatchSource of(Iterator<InternalRow> rows, BatchSchema schema) {
    return rows instanceof BatchedRows batched ? batched.source() : new RowBatches(rows, schema);
  }
}
