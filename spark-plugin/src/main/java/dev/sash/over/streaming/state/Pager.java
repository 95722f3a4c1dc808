package dev.sash.over.streaming.state;

import dev.sash.stream.StoredRows;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.streaming.MapState;

/** The current key's numbered pages of rows. */
public final class Pager {
  private final MapState<Long, InternalRow> store;

  Pager(MapState<Long, InternalRow> store) {
    this.store = store;
  }

  List<InternalRow> read(long page) {
    return StoredRows.in(store.getValue(page), 0);
  }

  void write(long page, List<InternalRow> rows) {
    store.updateValue(page, StoredRows.row(new GenericArrayData(rows.toArray())));
  }

  void remove(long page) {
    store.removeKey(page);
  }

  void removeAll() {
    store.clear();
  }
}
