package dev.sash.sort;

import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.jspecify.annotations.Nullable;

/**
 * How a row is laid out in pages, blocks and spill files: a header of two lengths, the row of
 * computed keys, then the row itself. Where every key is a column, the computed keys are empty. So
 * the keys are always read from whatever follows the header.
 */
final class SortRecords {
  static final int HEADER_BYTES = 2 * Integer.BYTES;

  private SortRecords() {}

  static int sizeOf(UnsafeRow row, @Nullable UnsafeRow computedKeys) {
    return size(computedKeys == null ? 0 : computedKeys.getSizeInBytes(), row.getSizeInBytes());
  }

  static int sizeAt(@Nullable Object base, long record) {
    return size(keyBytes(base, record), rowBytes(base, record));
  }

  static void write(
      @Nullable Object base, long record, UnsafeRow row, @Nullable UnsafeRow computedKeys) {
    int keyBytes = 0;
    if (computedKeys != null) {
      keyBytes = computedKeys.getSizeInBytes();
      computedKeys.writeToMemory(base, record + HEADER_BYTES);
    }
    Platform.putInt(base, record, keyBytes);
    Platform.putInt(base, record + Integer.BYTES, row.getSizeInBytes());
    row.writeToMemory(base, record + HEADER_BYTES + keyBytes);
  }

  static void pointAtRow(UnsafeRow row, @Nullable Object base, long record) {
    row.pointTo(base, record + HEADER_BYTES + keyBytes(base, record), rowBytes(base, record));
  }

  /** The size is left at zero, as in Spark's sort: an ordering never asks for it. */
  static void pointAtKeys(UnsafeRow keys, @Nullable Object base, long record) {
    keys.pointTo(base, record + HEADER_BYTES, 0);
  }

  private static int size(int keyBytes, int rowBytes) {
    return ByteArrayMethods.roundNumberOfBytesToNearestWord(HEADER_BYTES + keyBytes + rowBytes);
  }

  private static int keyBytes(@Nullable Object base, long record) {
    return Platform.getInt(base, record);
  }

  private static int rowBytes(@Nullable Object base, long record) {
    return Platform.getInt(base, record + Integer.BYTES);
  }
}
