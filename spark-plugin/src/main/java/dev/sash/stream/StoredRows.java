package dev.sash.stream;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way to and from the state store. Its encoder returns generic rows that own their
 * values, so reading one needs no schema and no copy.
 */
public final class StoredRows {
  private StoredRows() {}

  public static InternalRow row(@Nullable Object... fields) {
    return new GenericInternalRow(fields);
  }

  public static <T> ArrayData array(Collection<T> items, Function<T, InternalRow> toRow) {
    Object[] rows = new Object[items.size()];
    int index = 0;
    for (T item : items) {
      rows[index++] = toRow.apply(item);
    }
    return new GenericArrayData(rows);
  }

  public static @Nullable Object field(InternalRow stored, int ordinal) {
    return ((GenericInternalRow) stored).values()[ordinal];
  }

  public static InternalRow struct(InternalRow stored, int ordinal) {
    return (InternalRow) ((GenericInternalRow) stored).values()[ordinal];
  }

  public static List<InternalRow> in(InternalRow stored, int ordinal) {
    Object[] elements = stored.getArray(ordinal).array();
    List<InternalRow> rows = new ArrayList<>(elements.length);
    for (Object element : elements) {
      rows.add((InternalRow) element);
    }
    return rows;
  }
}
