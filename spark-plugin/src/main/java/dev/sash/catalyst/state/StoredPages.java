package dev.sash.catalyst.state;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/** Any number of rows for each key, each read and written on its own. */
public interface StoredPages {
  /** The row must exist. */
  InternalRow get(long number);

  void put(long number, InternalRow row);

  void remove(long number);

  void clear();

  /** Those that have a row. */
  List<Long> numbers();
}
