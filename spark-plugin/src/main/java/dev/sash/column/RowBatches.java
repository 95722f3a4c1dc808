package dev.sash.column;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Reads unsafe rows. A failure waits for the rows before it to be used: a LIMIT may end there. */
final class RowBatches implements BatchSource {
  private final Iterator<InternalRow> rows;
  private final BatchWriter writer;
  private @Nullable RuntimeException failure;

  RowBatches(Iterator<InternalRow> rows, BatchSchema schema) {
    this.rows = rows;
    this.writer = new BatchWriter(schema);
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    try {
      boolean hasRoom = failure == null;
      while (hasRoom && rows.hasNext()) {
        hasRoom = writer.add((UnsafeRow) rows.next());
      }
    } catch (RuntimeException cause) {
      failure = cause;
    }
    if (writer.size() > 0) {
      return new ColumnBatch(writer.size(), writer.finish());
    } else if (failure != null) {
      throw failure;
    }
    return null;
  }
}
