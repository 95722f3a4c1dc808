package dev.sash.stream;

import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.StoredPages;
import dev.sash.catalyst.state.StoredValue;
import java.io.Serializable;
import org.apache.spark.sql.types.StructType;

/**
 * A variable in Spark's state store whose values are rows. The version of its format is part of its
 * name, so a later release can declare both versions and move a key's state when it reads it.
 *
 * @param nullsInCollections whether an array or a map in its rows may hold a null
 */
public record StateVariable(String name, int version, StructType type, boolean nullsInCollections)
    implements Serializable {
  public StateVariable(String name, int version, StructType type) {
    this(name, version, type, false);
  }

  public StateVariable withNullsInCollections(boolean possible) {
    return new StateVariable(name, version, type, possible);
  }

  /** One row for each key. */
  public StoredValue value(KeyStore store) {
    return store.value(storedName(), StateEncoders.forRunningStream(nullsInCollections).of(type));
  }

  /** Any number of rows for each key, each read and written on its own. */
  public StoredPages numbered(KeyStore store) {
    return store.pages(storedName(), StateEncoders.forRunningStream(nullsInCollections).of(type));
  }

  public String storedName() {
    return name + "_v" + version;
  }
}
