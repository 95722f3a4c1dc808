package dev.sash.stream.paged;

import dev.sash.catalyst.state.StoredPages;
import dev.sash.stream.StoredRows;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;

/** The current key's numbered pages of rows. */
public final class Pager {
  private final StoredPages store;

  Pager(StoredPages store) {
    this.store = store;
  }

  List<InternalRow> read(long page) {
    return StoredRows.in(store.get(page), 0);
  }

  void write(long page, List<InternalRow> rows) {
    store.put(page, StoredRows.row(new GenericArrayData(rows.toArray())));
  }

  void remove(long page) {
    store.remove(page);
  }

  void removeAll() {
    store.clear();
  }
}
