package dev.sash.operator.sort;

import java.util.Arrays;

/**
 * Sorts ranges of non-negative longs, most significant digit first.
 *
 * <p>Spark's radix sort sets up eight histograms for every call. Here a call may be for two rows or
 * for millions, so a digit is only as wide as its range is long.
 */
final class RadixSorter {
  private static final int INSERTION_SORT_LIMIT = 32;

  /** More buckets than this no longer keep their write positions in the processor's cache. */
  private static final int MAX_DIGIT_BITS = 11;

  private final long[] values;
  private final long[] scratch;
  private final int[][] bucketEndsByLevel = new int[Long.SIZE][];

  RadixSorter(long[] values, long[] scratch) {
    this.values = values;
    this.scratch = scratch;
  }

  /**
   * Sorts {@code [from, to)}. The bits from {@code highBit} up must be the same in all values.
   * Values that differ only below {@code lowBit} end in order only if they come in order.
   */
  void sort(int from, int to, int lowBit, int highBit) {
    int sortedTo = from + 1;
    while (sortedTo < to && values[sortedTo - 1] <= values[sortedTo]) {
      sortedTo++;
    }
    if (sortedTo >= to) {
      return;
    }
    if (to - from <= INSERTION_SORT_LIMIT) {
      insertionSort(from, to);
    } else {
      sortByDigit(from, to, lowBit, highBit, 0);
    }
  }

  private void sortByDigit(int from, int to, int lowBit, int highBit, int level) {
    int lengthBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from);
    int digitBits = Math.min(highBit - lowBit, Math.min(lengthBits, MAX_DIGIT_BITS));
    int shift = highBit - digitBits;
    int buckets = 1 << digitBits;
    if (bucketEndsByLevel[level] == null) {
      bucketEndsByLevel[level] = new int[1 << MAX_DIGIT_BITS];
    }
    int[] ends = bucketEndsByLevel[level];
    distribute(from, to, shift, buckets, ends);
    if (shift == lowBit) {
      return;
    }
    // Neighbouring small buckets share one insertion sort, which saves a branch for each.
    int smallFrom = from;
    int start = from;
    for (int bucket = 0; bucket < buckets; bucket++) {
      int end = ends[bucket];
      if (end - start > INSERTION_SORT_LIMIT) {
        insertionSort(smallFrom, start);
        sortByDigit(start, end, lowBit, shift, level + 1);
        smallFrom = end;
      }
      start = end;
    }
    insertionSort(smallFrom, to);
  }

  /** A stable counting sort by one digit, which leaves the end of each bucket in {@code ends}. */
  private void distribute(int from, int to, int shift, int buckets, int[] ends) {
    int mask = buckets - 1;
    Arrays.fill(ends, 0, buckets, 0);
    for (int i = from; i < to; i++) {
      ends[(int) (values[i] >>> shift) & mask]++;
    }
    int start = from;
    for (int bucket = 0; bucket < buckets; bucket++) {
      int size = ends[bucket];
      ends[bucket] = start;
      start += size;
    }
    for (int i = from; i < to; i++) {
      long value = values[i];
      scratch[ends[(int) (value >>> shift) & mask]++] = value;
    }
    System.arraycopy(scratch, from, values, from, to - from);
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long value = values[i];
      int hole = i;
      for (; hole > from && values[hole - 1] > value; hole--) {
        values[hole] = values[hole - 1];
      }
      values[hole] = value;
    }
  }
}
