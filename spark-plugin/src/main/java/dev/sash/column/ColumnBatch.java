package dev.sash.column;

import java.util.Arrays;
import org.apache.commons.lang3.ArrayUtils;

/** One to {@link #MOST_ROWS} rows. Its columns' arrays may be longer than that. */
public final class ColumnBatch {
  public static final int ROW_BITS = 12;
  public static final int MOST_ROWS = 1 << ROW_BITS;

  private final int size;
  private final WordColumn[] columns;

  public ColumnBatch(int size, WordColumn... columns) {
    this.size = size;
    this.columns = columns;
  }

  public int size() {
    return size;
  }

  public int width() {
    return columns.length;
  }

  public WordColumn column(int ordinal) {
    return columns[ordinal];
  }

  /** The same rows with more columns. */
  public ColumnBatch plus(WordColumn... more) {
    return new ColumnBatch(size, ArrayUtils.addAll(columns, more));
  }

  /** The same rows with these of their columns. */
  public ColumnBatch select(int[] ordinals) {
    WordColumn[] selected = new WordColumn[ordinals.length];
    Arrays.setAll(selected, index -> columns[ordinals[index]]);
    return new ColumnBatch(size, selected);
  }

  /** Some of the rows, in arrays of their own unless they are all. */
  public ColumnBatch slice(int from, int to, BatchSchema schema) {
    if (to - from == size) {
      return this;
    }
    WordColumn[] parts = new WordColumn[columns.length];
    for (int ordinal = 0; ordinal < parts.length; ordinal++) {
      WordColumn whole = columns[ordinal];
      ColumnWriter part = new ColumnWriter(schema.layout(ordinal)).start(to - from);
      for (int row = from; row < to; row++) {
        part.set(row - from, whole, row);
      }
      parts[ordinal] = part.finish(to - from);
    }
    return new ColumnBatch(to - from, parts);
  }

  /** What it takes on the heap. */
  public long bytes() {
    long bytes = 0;
    for (WordColumn column : columns) {
      bytes += column.bytes();
    }
    return bytes;
  }
}
