package dev.sash.time.column;

import dev.sash.grid.Grid;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** A reusable row whose one column is a {@code window} struct. */
public final class WindowRow {
  private static final int BYTES = UnsafeRow.calculateBitSetWidthInBytes(2) + 2 * Long.BYTES;

  // Spark's writers copy an UnsafeRow whole, and not field by field.
  private final UnsafeRow bounds = UnsafeRow.createFromByteArray(BYTES, 2);
  private final InternalRow row = new GenericInternalRow(new Object[] {bounds});

  public InternalRow of(Grid grid, long window) {
    bounds.setLong(0, grid.start(window));
    bounds.setLong(1, grid.end(window));
    return row;
  }
}
