package dev.sash.sort;

import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.bitset.BitSetMethods;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators.DoublePrefixComparator;
import org.jspecify.annotations.Nullable;

/**
 * Reads one sort key of a record as a sequence of words: signed longs that order the records as
 * Spark orders the key. A number is one word. A string has one for every seven bytes.
 */
final class KeyColumn {
  /** The index of a word before the first. It is read only where there are nulls to set apart. */
  static final int NULL_FLAG = -1;

  private static final int BYTES_IN_WORD = Long.BYTES - 1;

  private final KeyEncoding encoding;
  private final int ordinal;
  private final int fieldOffset;
  private final long directionMask;
  private final boolean nullsFirst;

  KeyColumn(KeyEncoding encoding, int ordinal, int fields, boolean ascending, boolean nullsFirst) {
    this.encoding = encoding;
    this.ordinal = ordinal;
    this.fieldOffset =
        SortRecords.HEADER_BYTES
            + UnsafeRow.calculateBitSetWidthInBytes(fields)
            + ordinal * Long.BYTES;
    this.directionMask = ascending ? 0 : -1;
    this.nullsFirst = nullsFirst;
  }

  /** Whether the key ends with the word at {@code index} in every record. */
  boolean isLastWord(int index) {
    return index != NULL_FLAG && encoding != KeyEncoding.BYTES;
  }

  boolean isNull(@Nullable Object base, long record) {
    return BitSetMethods.isSet(base, record + SortRecords.HEADER_BYTES, ordinal);
  }

  long nullFlag(@Nullable Object base, long record) {
    return isNull(base, record) == nullsFirst ? 0 : 1;
  }

  boolean hasWordAfter(@Nullable Object base, long record, int index) {
    if (index == NULL_FLAG) {
      return !isNull(base, record);
    }
    return !isLastWord(index)
        && (int) Platform.getLong(base, record + fieldOffset) > (index + 1) * BYTES_IN_WORD;
  }

  long word(@Nullable Object base, long record, int index) {
    long field = record + fieldOffset;
    long ascending =
        switch (encoding) {
          case BYTE -> Platform.getByte(base, field);
          case SHORT -> Platform.getShort(base, field);
          case INT -> Platform.getInt(base, field);
          case LONG -> Platform.getLong(base, field);
          case FLOAT -> floatingPointWord(Platform.getFloat(base, field));
          case DOUBLE -> floatingPointWord(Platform.getDouble(base, field));
          case BYTES -> bytesWord(base, record, Platform.getLong(base, field), index);
        };
    return ascending ^ directionMask;
  }

  /** Spark's prefix makes the two zeros equal, and all NaNs equal and greatest. */
  private static long floatingPointWord(double value) {
    return DoublePrefixComparator.computePrefix(value) ^ Long.MIN_VALUE;
  }

  /**
   * Seven bytes, padded with zeros, then how many there were, with eight for "more follow". The
   * count puts a string before the same string with zero bytes appended.
   */
  private static long bytesWord(@Nullable Object base, long record, long offsetAndSize, int index) {
    int skipped = index * BYTES_IN_WORD;
    long start = record + SortRecords.HEADER_BYTES + (offsetAndSize >>> Integer.SIZE) + skipped;
    int remaining = (int) offsetAndSize - skipped;
    long bytes =
        UTF8String.fromAddress(base, start, Math.min(remaining, BYTES_IN_WORD)).getPrefix();
    return (bytes | Math.min(remaining, BYTES_IN_WORD + 1)) ^ Long.MIN_VALUE;
  }
}
