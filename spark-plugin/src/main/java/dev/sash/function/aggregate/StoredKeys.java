package dev.sash.function.aggregate;

import dev.sash.stream.Packing;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;

/** The keys of a stream's partitions, as its state store needs them. */
public final class StoredKeys {
  private StoredKeys() {}

  /** The store compares keys byte for byte, and in Avro cannot write a null in an array. */
  public static Expression of(Expression value) {
    Expression key = GroupingKeys.of(value);
    return holdsCollections(key.dataType()) ? new Packing(key, key.dataType(), true) : key;
  }

  public static boolean holdsCollections(DataType type) {
    return type.existsRecursively(part -> part instanceof ArrayType || part instanceof MapType);
  }
}
