package dev.sash.stream.paged;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.state.StoredPages;
import dev.sash.stream.StoredRows;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The current key's numbered pages of rows. */
public final class Pager {
  private final @Nullable StoredPages store;
  private final StructType item;

  Pager(@Nullable StoredPages store, StructType item) {
    this.store = store;
    this.item = item;
  }

  public StructType item() {
    return item;
  }

  public void copyTo(Pager other) {
    store().numbers().forEach(page -> other.store().put(page, store().get(page)));
  }

  List<InternalRow> read(long page) {
    return StoredRows.in(store().get(page), 0);
  }

  void write(long page, List<InternalRow> rows) {
    store().put(page, StoredRows.row(new GenericArrayData(rows.toArray())));
  }

  void remove(long page) {
    store().remove(page);
  }

  void removeAll() {
    store().clear();
  }

  private StoredPages store() {
    return requireNonNull(store, "These cells only describe a layout.");
  }
}
