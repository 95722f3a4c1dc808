package dev.sash.column;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Collects rows into batches. */
public final class BatchWriter {
  private static final int FIRST_CAPACITY = 64;

  private final BatchSchema schema;
  private final ColumnWriter[] columns;
  private final int[] withHeaps;
  private int capacity;
  private int size;

  public BatchWriter(BatchSchema schema) {
    this.schema = schema;
    this.columns = new ColumnWriter[schema.width()];
    Arrays.setAll(columns, ordinal -> new ColumnWriter(schema.layout(ordinal)));
    this.withHeaps = IntStream.range(0, schema.width()).filter(schema::holdsBytes).toArray();
    this.capacity = Math.min(FIRST_CAPACITY, schema.mostRows());
  }

  public int size() {
    return size;
  }

  /** Adds a row, and says whether there is room for another. */
  public boolean add(UnsafeRow row) {
    makeRoom();
    for (int ordinal = 0; ordinal < columns.length; ordinal++) {
      columns[ordinal].set(size, row, ordinal);
    }
    return advance();
  }

  /** The same, for a row of a batch. */
  public boolean add(ColumnBatch batch, int row) {
    makeRoom();
    for (int ordinal = 0; ordinal < columns.length; ordinal++) {
      columns[ordinal].set(size, batch.column(ordinal), row);
    }
    return advance();
  }

  private boolean advance() {
    size++;
    for (int ordinal : withHeaps) {
      if (columns[ordinal].heapWords() > schema.mostHeapWords()) {
        return false;
      }
    }
    return size < schema.mostRows();
  }

  /** The columns of the rows since the last call. */
  public WordColumn[] finish() {
    WordColumn[] finished = new WordColumn[columns.length];
    Arrays.setAll(finished, ordinal -> columns[ordinal].finish(size));
    capacity = Math.min(schema.mostRows(), Math.max(FIRST_CAPACITY, 2 * size));
    size = 0;
    return finished;
  }

  private void makeRoom() {
    if (size > 0 && size < capacity) {
      return;
    } else if (size > 0) {
      capacity = Math.min(schema.mostRows(), 4 * size);
    }
    for (ColumnWriter column : columns) {
      if (size == 0) {
        column.start(capacity);
      } else {
        column.grow(capacity);
      }
    }
  }
}
