package dev.sash.stream.paged;

import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One field of a key's row in the store. One object serves each key in turn. */
public interface Cell {
  DataType type();

  /** Starts on a key, from what {@link #save} gave, or from null for a key with no state. */
  void load(@Nullable Object stored);

  Object save();

  /** Starts anew, and removes any pages from the store. */
  default void erase() {
    load(null);
  }
}
