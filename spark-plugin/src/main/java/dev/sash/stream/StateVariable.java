package dev.sash.stream;

import java.io.Serializable;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.streaming.MapState;
import org.apache.spark.sql.streaming.StatefulProcessorHandle;
import org.apache.spark.sql.streaming.TTLConfig;
import org.apache.spark.sql.streaming.ValueState;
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
  public ValueState<InternalRow> value(StatefulProcessorHandle handle) {
    return handle.getValueState(
        storedName(),
        StateEncoders.forRunningStream(nullsInCollections).of(type),
        TTLConfig.NONE());
  }

  /** Any number of rows for each key, each read and written on its own. */
  public MapState<Long, InternalRow> numbered(StatefulProcessorHandle handle) {
    return handle.getMapState(
        storedName(),
        Encoders.LONG(),
        StateEncoders.forRunningStream(nullsInCollections).of(type),
        TTLConfig.NONE());
  }

  private String storedName() {
    return name + "_v" + version;
  }
}
