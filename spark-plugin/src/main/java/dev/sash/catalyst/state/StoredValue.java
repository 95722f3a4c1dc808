package dev.sash.catalyst.state;

import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** At most one row for each key. */
public interface StoredValue {
  @Nullable InternalRow get();

  void update(InternalRow row);

  void clear();
}
