package dev.sash.operator.scan;

import dev.sash.column.BatchList;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.WordColumn;
import org.jspecify.annotations.Nullable;

/** The rows that have a null in each of some columns, and a value in each of some others. */
final class NullTests implements BatchSource {
  private final BatchSource input;
  private final BatchSchema schema;
  private final int[] nulls;
  private final int[] values;

  /** The rows that pass of one batch, and how many of them have been given. */
  private final int[] passed = new int[ColumnBatch.MOST_ROWS];

  private BatchList batch;
  private int count;
  private int given;

  NullTests(BatchSource input, BatchSchema schema, int[] nulls, int[] values) {
    this.input = input;
    this.schema = schema;
    this.nulls = nulls;
    this.values = values;
    this.batch = new BatchList(schema);
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    while (given == count) {
      ColumnBatch next = input.nextBatch();
      if (next == null) {
        return null;
      }
      given = 0;
      count = next.size();
      for (int row = 0; row < count; row++) {
        passed[row] = row;
      }
      for (int ordinal : nulls) {
        keep(next.column(ordinal), true);
      }
      for (int ordinal : values) {
        keep(next.column(ordinal), false);
      }
      if (count == next.size()) {
        given = count;
        return next;
      }
      batch = new BatchList(schema);
      batch.add(next);
    }
    ColumnBatch rows = batch.gather(passed, given, count);
    given += rows.size();
    return rows;
  }

  private void keep(WordColumn column, boolean isNull) {
    int kept = 0;
    for (int index = 0; index < count; index++) {
      passed[kept] = passed[index];
      kept += column.isNull(passed[index]) == isNull ? 1 : 0;
    }
    count = kept;
  }
}
