package dev.sash.column;

import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The word of a value that is a run of bytes: a string, or anything else in the form that Spark's
 * unsafe row gives it. Up to seven bytes lie in the word itself, with their count in its last byte.
 * More lie in the column's heap, padded with zeros to whole words, and the word says where.
 */
public final class ByteValues {
  public static final int MOST_INLINE = Long.BYTES - 1;

  static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

  private static final int COUNT_SHIFT = MOST_INLINE * Byte.SIZE;

  private ByteValues() {}

  public static boolean isInline(long word) {
    return littleEndian(word) >= 0;
  }

  public static int length(long word) {
    long value = littleEndian(word);
    return (int) (value >= 0 ? value >>> COUNT_SHIFT : value);
  }

  /** Where in the heap a value starts that is not inline. */
  public static int start(long word) {
    return (int) (littleEndian(word) >>> Integer.SIZE) & Integer.MAX_VALUE;
  }

  public static int wordsFor(int bytes) {
    return (bytes + Long.BYTES - 1) >>> 3;
  }

  /** Eight bytes of a value from a multiple of eight on, with zeros past its end. */
  public static long part(long word, long[] heap, int index) {
    if (isInline(word)) {
      return index == 0 ? firstBytes(word, MOST_INLINE) : 0;
    }
    return index < wordsFor(length(word)) ? heap[start(word) + index] : 0;
  }

  /** A long that orders as the eight bytes do. */
  public static long sortable(long bytes) {
    return (LITTLE_ENDIAN ? Long.reverseBytes(bytes) : bytes) ^ Long.MIN_VALUE;
  }

  /** The first part from {@code from} on, and before {@code to}, that differs; else {@code to}. */
  public static int mismatch(
      long left, long[] leftHeap, long right, long[] heap, int from, int to) {
    int index = from;
    if (!isInline(left) && !isInline(right)) {
      int shared = Math.min(to, wordsFor(Math.min(length(left), length(right))));
      int leftStart = start(left);
      int rightStart = start(right);
      while (index < shared && leftHeap[leftStart + index] == heap[rightStart + index]) {
        index++;
      }
    }
    int end = Math.min(to, wordsFor(Math.max(length(left), length(right))));
    for (; index < end; index++) {
      if (part(left, leftHeap, index) != part(right, heap, index)) {
        return index;
      }
    }
    return to;
  }

  static boolean equal(long left, long[] leftHeap, long right, long[] heap) {
    if (isInline(left) || isInline(right)) {
      return left == right;
    }
    int words = wordsFor(length(left));
    return length(left) == length(right)
        && Arrays.equals(
            leftHeap, start(left), start(left) + words, heap, start(right), start(right) + words);
  }

  /** Compares by unsigned bytes. */
  public static int compare(long left, long[] leftHeap, long right, long[] heap) {
    if (isInline(left) && isInline(right)) {
      return Long.compare(sortable(left), sortable(right));
    }
    int index = mismatch(left, leftHeap, right, heap, 0, Integer.MAX_VALUE);
    return index == Integer.MAX_VALUE
        ? Integer.compare(length(left), length(right))
        : Long.compare(sortable(part(left, leftHeap, index)), sortable(part(right, heap, index)));
  }

  static long inline(long bytes, int length) {
    return firstBytes(bytes, length) | littleEndian((long) length << COUNT_SHIFT);
  }

  static long inHeap(int start, int length) {
    return littleEndian(Long.MIN_VALUE | (long) start << Integer.SIZE | length);
  }

  /** Clears all but the first one to seven bytes, or all of them. */
  static long firstBytes(long bytes, int count) {
    return bytes & littleEndian((1L << (count * Byte.SIZE)) - 1);
  }

  /** Between eight bytes as they lie in memory, and the number whose lowest byte is the first. */
  static long littleEndian(long word) {
    return LITTLE_ENDIAN ? word : Long.reverseBytes(word);
  }
}
