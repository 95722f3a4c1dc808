package dev.sash.operator.sort;

import dev.sash.column.BatchList;
import dev.sash.column.BatchOrdering;
import dev.sash.column.ColumnBatch;
import dev.sash.memory.TaskPages;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Orders the addresses of rows by their keys, one word of one key at a time.
 *
 * <p>A pass reads a word from every row of a range, drops the bits in which all agree, packs the
 * rest above each address and sorts the resulting longs. Each stretch of ties is then a range for
 * the next word. Addresses ascend in input order, which makes the sort stable.
 *
 * <p>Each stretch is sorted to the end before the next. So the first passes gather the window
 * partitions, and the rest work on rows that are in the processor's cache.
 */
final class KeySorter {
  /**
   * A pass whose ties are not all broken yet.
   *
   * @param wholeWord false if the word's low bits did not fit beside the address
   */
  private record Pass(int to, int key, int part, boolean wholeWord) {}

  /** So few rows are sorted faster than they are fetched from memory one after the other. */
  private static final int FEW_TIES = 64;

  private static final int FETCHED_ROWS = 512;

  private final int[] nextAddresses = new int[FETCHED_ROWS];
  private final long[] nextWords = new long[FETCHED_ROWS];
  private final BatchList rows;
  private final BatchOrdering ordering;
  private final KeyWords[] keys;
  private final long[] entries;
  private final long[] scratch;
  private final RadixSorter radixSorter;
  private final TaskPages memory;
  private final Deque<Pass> passes = new ArrayDeque<>();
  private final int addressBits;
  private final long addressMask;

  /** The entries before this one are in their final places. */
  private int sorted;

  private int fetched;

  /** The addresses of all the rows, in their order. */
  static int[] sort(BatchList rows, BatchOrdering ordering, TaskPages memory) {
    long[] entries = new long[rows.rows()];
    long addressMask = new KeySorter(rows, ordering, entries, memory).sortAll();
    int[] addresses = new int[entries.length];
    for (int position = 0; position < addresses.length; position++) {
      addresses[position] = (int) (entries[position] & addressMask);
    }
    return addresses;
  }

  private KeySorter(BatchList rows, BatchOrdering ordering, long[] entries, TaskPages memory) {
    this.rows = rows;
    this.ordering = ordering;
    this.memory = memory;
    int addresses = BatchList.address(Math.max(1, rows.count()), 0) - 1;
    addressBits = Integer.SIZE - Integer.numberOfLeadingZeros(addresses);
    addressMask = (1L << addressBits) - 1;
    this.entries = entries;
    scratch = new long[rows.rows()];
    keys =
        ordering.leadingKeys().stream()
            .map(key -> new KeyWords(key, rows, entries, addressMask))
            .toArray(KeyWords[]::new);
    radixSorter = new RadixSorter(entries, scratch);
    for (int number = 0, position = 0; number < rows.count(); number++) {
      int size = rows.batch(number).size();
      for (int row = 0; row < size; row++) {
        entries[position + row] = BatchList.address(number, row);
      }
      position += size;
    }
  }

  /** Returns the mask of the address in an entry. */
  private long sortAll() {
    if (entries.length > 0) {
      sortTies(entries.length, 0, KeyWords.FIRST);
    }
    for (int checked = 0; sorted < entries.length; ) {
      if (sorted >= checked) {
        memory.checkForKill();
        checked = sorted + ColumnBatch.MOST_ROWS;
      }
      Pass pass = passes.element();
      if (sorted == pass.to()) {
        passes.pop();
        continue;
      }
      int end = endOfTies(pass.to());
      if (end - sorted > 1 && end - sorted < FEW_TIES && end > fetched) {
        prefetch(pass.key());
      }
      if (end - sorted == 1) {
        sorted = end;
      } else if (!pass.wholeWord()) {
        // These words lie closer together, so the bits that were cut off will fit.
        sortTies(end, pass.key(), pass.part());
      } else if (keys[pass.key()].hasPartAfter(sorted, pass.part())) {
        sortTies(end, pass.key(), pass.part() + 1);
      } else {
        sortTies(end, pass.key() + 1, KeyWords.FIRST);
      }
    }
    return addressMask;
  }

  private int address(int position) {
    return (int) (entries[position] & addressMask);
  }

  /** Fetches this key and the one after it for the next rows. */
  private void prefetch(int key) {
    fetched = sorted + FETCHED_ROWS;
    for (int index = 0; index < FETCHED_ROWS; index++) {
      nextAddresses[index] = address(Math.min(sorted + index, entries.length - 1));
    }
    for (BatchOrdering.Key each :
        ordering.leadingKeys().subList(key, Math.min(key + 2, keys.length))) {
      rows.prefetch(each.ordinal(), nextAddresses, nextWords);
    }
  }

  /** Takes on {@code [sorted, to)}, which ties before this part of this key. */
  private void sortTies(int to, int key, int part) {
    if (key < keys.length) {
      sortByWords(to, key, keys[key].read(sorted, to, part, scratch));
      return;
    } else if (ordering.hasOtherKeys()) {
      mergeSort(sorted, to);
    }
    sorted = to;
  }

  private void sortByWords(int to, int key, int part) {
    int from = sorted;
    long first = scratch[from];
    long min = first;
    long max = first;
    long differing = 0;
    for (int i = from + 1; i < to; i++) {
      long word = scratch[i];
      min = Math.min(min, word);
      max = Math.max(max, word);
      differing |= word ^ first;
    }
    boolean isLast = keys[key].isLast(part);
    if (differing == 0 && isLast) {
      sortTies(to, key + 1, KeyWords.FIRST);
      return;
    }
    int highBit = Long.SIZE - Long.numberOfLeadingZeros(max - min);
    int lowBit = Math.min(highBit, Long.numberOfTrailingZeros(differing));
    int shift = Math.max(lowBit, highBit - (Long.SIZE - 1 - addressBits));
    for (int i = from; i < to; i++) {
      entries[i] = (scratch[i] - min) >>> shift << addressBits | (entries[i] & addressMask);
    }
    radixSorter.sort(from, to, addressBits, addressBits + highBit - shift);

    boolean wholeWord = shift == lowBit;
    if (wholeWord && isLast && key + 1 == keys.length && !ordering.hasOtherKeys()) {
      sorted = to;
      return;
    }
    if (!passes.isEmpty() && passes.element().to() == to) {
      passes.pop();
    }
    passes.push(new Pass(to, key, part, wholeWord));
  }

  private int endOfTies(int to) {
    long last = entries[sorted] | addressMask;
    int end = sorted + 1;
    while (end < to && entries[end] <= last) {
      end++;
    }
    return end;
  }

  /** A stable sort with Spark's comparator, for the keys that have no words. */
  private void mergeSort(int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(from, middle);
    mergeSort(middle, to);
    if (inOrder(entries[middle - 1], entries[middle])) {
      return;
    }
    memory.checkForKill();
    System.arraycopy(entries, from, scratch, from, middle - from);
    for (int left = from, right = middle, next = from; left < middle; next++) {
      boolean takeLeft = right == to || inOrder(scratch[left], entries[right]);
      entries[next] = takeLeft ? scratch[left++] : entries[right++];
    }
  }

  private boolean inOrder(long left, long right) {
    return ordering.compare(rows, (int) (left & addressMask), (int) (right & addressMask)) <= 0;
  }
}
