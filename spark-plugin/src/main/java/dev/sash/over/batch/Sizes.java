package dev.sash.over.batch;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Estimates the memory of Catalyst's values. */
final class Sizes {
  private Sizes() {}

  /** In words of eight bytes, and at least one. */
  static long words(@Nullable Object value) {
    if (value instanceof GenericArrayData array) {
      return 1 + Arrays.stream(array.array()).mapToLong(Sizes::words).sum();
    } else if (value instanceof GenericInternalRow row) {
      return 1 + Arrays.stream(row.values()).mapToLong(Sizes::words).sum();
    } else if (value instanceof MapData map) {
      return words(map.keyArray()) + words(map.valueArray());
    }
    return 1 + bytes(value) / Long.BYTES;
  }

  private static long bytes(@Nullable Object value) {
    if (value instanceof UTF8String text) {
      return text.numBytes();
    } else if (value instanceof byte[] bytes) {
      return bytes.length;
    } else if (value instanceof UnsafeRow row) {
      return row.getSizeInBytes();
    }
    return value instanceof UnsafeArrayData array ? array.getSizeInBytes() : 0;
  }
}
