package dev.sash.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Batches in memory, from which rows are taken in any order. A row's address is its batch's number
 * and its index in that batch, so addresses ascend in the order in which the rows came.
 */
public final class BatchList {
  public static final int MOST_BATCHES = 1 << (Integer.SIZE - 2 - ColumnBatch.ROW_BITS);

  private static final int ROW_MASK = ColumnBatch.MOST_ROWS - 1;

  private final BatchSchema schema;

  private final boolean[] hasNulls;
  private final boolean[] hasHeap;
  private ColumnBatch[] batches = new ColumnBatch[0];

  /** By column and batch: the arrays again, two loads closer to the loops that need them. */
  private final long[][][] words;

  private final long[][][] heaps;

  private int count;
  private int rows;
  private long bytes;
  private int lastGathered = ColumnBatch.MOST_ROWS;

  @SuppressWarnings("UnusedVariable") // Writing it keeps the compiler from dropping the reads.
  private long prefetched;

  public BatchList(BatchSchema schema) {
    this.schema = schema;

    this.hasNulls = new boolean[schema.width()];
    this.hasHeap = new boolean[schema.width()];
    this.words = new long[schema.width()][0][];
    this.heaps = new long[schema.width()][0][];
  }

  public static int address(int batch, int row) {
    return batch << ColumnBatch.ROW_BITS | row;
  }

  public static int batchOf(int address) {
    return address >>> ColumnBatch.ROW_BITS;
  }

  public static int rowOf(int address) {
    return address & ROW_MASK;
  }

  public int count() {
    return count;
  }

  public int rows() {
    return rows;
  }

  public long bytes() {
    return bytes;
  }

  public ColumnBatch batch(int number) {
    return batches[number];
  }

  public ColumnBatch batchAt(int address) {
    return batches[batchOf(address)];
  }

  /** One column's words, by batch. */
  public long[][] words(int ordinal) {
    return words[ordinal];
  }

  /** The heap of one column, in the batch of the row at this address. */
  public long[] heapAt(int ordinal, int address) {
    return heaps[ordinal][batchOf(address)];
  }

  public boolean hasNulls(int ordinal) {
    return hasNulls[ordinal];
  }

  /** False if every value of the column lies in its word. */
  public boolean hasHeap(int ordinal) {
    return hasHeap[ordinal];
  }

  /** Returns the address of the batch's first row. */
  public int add(ColumnBatch batch) {
    if (count == batches.length) {
      batches = Arrays.copyOf(batches, Math.max(4, 2 * count));
      Arrays.setAll(words, ordinal -> Arrays.copyOf(words[ordinal], batches.length));
      Arrays.setAll(heaps, ordinal -> Arrays.copyOf(heaps[ordinal], batches.length));
    }
    put(count, batch);
    return address(count++, 0);
  }

  public void replace(int number, ColumnBatch batch) {
    rows -= batches[number].size();
    bytes -= batches[number].bytes();
    put(number, batch);
  }

  private void put(int number, ColumnBatch batch) {
    batches[number] = batch;
    rows += batch.size();
    bytes += batch.bytes();
    for (int ordinal = 0; ordinal < words.length; ordinal++) {
      WordColumn column = batch.column(ordinal);
      words[ordinal][number] = column.words;
      heaps[ordinal][number] = column.heap;

      hasNulls[ordinal] |= column.nulls != null;
      hasHeap[ordinal] |= column.heap.length > 0;
    }
  }

  /** Copies rows into a new batch: from the first address on, as many as fit, and at least one. */
  public ColumnBatch gather(int[] addresses, int from, int to) {
    // Fewer are tried while rows are large.
    int wanted = Math.min(to - from, Math.min(2 * lastGathered, schema.mostRows()));
    WordColumn[] picked = new WordColumn[words.length];
    Arrays.setAll(picked, ordinal -> pick(ordinal, addresses, from, wanted));
    ColumnBatch batch = complete(new ColumnBatch(wanted, picked), 0, addresses, from);
    lastGathered = batch.size() < wanted ? batch.size() : Math.max(wanted, lastGathered);
    return batch;
  }

  /**
   * Gives all the rows in the order of these addresses, and uses this list up. No batch reaches
   * past any of the ends, which ascend to the number of rows.
   */
  public BatchSource drain(int[] addresses, int... ends) {
    return new ReorderedBatches(this, schema, addresses, ends);
  }

  /** One column of some rows. Its long values are still in the heaps of the list's batches. */
  private WordColumn pick(int ordinal, int[] addresses, int from, int size) {
    long[] values = new long[size];
    gatherWords(words[ordinal], addresses, from, values);
    return new WordColumn(
        values, hasNulls[ordinal] ? gatherNulls(ordinal, addresses, from, values) : null);
  }

  /** Lets go of all but the heaps, and returns the rest by column and batch. */
  WordColumn[][] release() {
    WordColumn[][] columns = new WordColumn[words.length][count];
    for (int ordinal = 0; ordinal < columns.length; ordinal++) {
      for (int number = 0; number < count; number++) {
        columns[ordinal][number] = batches[number].column(ordinal);
      }
      words[ordinal] = new long[0][];
    }
    batches = new ColumnBatch[0];
    return columns;
  }

  /**
   * Gives picked rows their heaps: from row {@code first} on, as many as fit. That row's address is
   * at {@code from}.
   */
  ColumnBatch complete(ColumnBatch picked, int first, int[] addresses, int from) {
    int end = picked.size();
    for (int ordinal = 0; ordinal < heaps.length; ordinal++) {
      end = hasHeap[ordinal] ? fitting(picked.column(ordinal).words, first, end) : end;
    }
    WordColumn[] columns = new WordColumn[heaps.length];
    for (int ordinal = 0; ordinal < columns.length; ordinal++) {
      WordColumn column = picked.column(ordinal);
      if (end - first < picked.size()) {
        column =
            new WordColumn(
                Arrays.copyOfRange(column.words, first, end),
                column.nulls == null ? null : Arrays.copyOfRange(column.nulls, first, end));
      }
      columns[ordinal] =
          hasHeap[ordinal]
              ? new WordColumn(
                  column.words, column.nulls, gatherBytes(ordinal, addresses, from, column.words))
              : column;
    }
    return new ColumnBatch(end - first, columns);
  }

  /** Brings one column of some rows into the processor's cache, many values at once. */
  public void prefetch(int ordinal, int[] addresses, long[] scratch) {
    gatherWords(words[ordinal], addresses, 0, scratch);
    if (hasHeap[ordinal]) {
      prefetchBytes(ordinal, addresses, 0, scratch);
    }
  }

  private void prefetchBytes(int ordinal, int[] addresses, int from, long[] values) {
    long[][] source = heaps[ordinal];
    long sum = 0;
    for (int row = 0; row < values.length; row++) {
      long word = values[row];
      if (!ByteValues.isInline(word)) {
        long[] heap = source[batchOf(addresses[from + row])];
        sum += heap[ByteValues.start(word)] + heap[ByteValues.start(word) + heapWords(word) - 1];
      }
    }
    prefetched = sum;
  }

  /** The loop is so short that the processor has many of its reads under way at once. */
  private static void gatherWords(long[][] source, int[] addresses, int from, long[] target) {
    for (int row = 0; row < target.length; row++) {
      int address = addresses[from + row];
      target[row] = source[batchOf(address)][rowOf(address)];
    }
  }

  private int fitting(long[] values, int first, int end) {
    int row = first;
    for (long heapWords = 0; row < end && heapWords <= schema.mostHeapWords(); row++) {
      heapWords += heapWords(values[row]);
    }
    return row;
  }

  /** Returns a heap of these values, and points their words into it. */
  private long[] gatherBytes(int ordinal, int[] addresses, int from, long[] values) {
    int total = 0;
    for (long word : values) {
      total += heapWords(word);
    }
    long[] heap = new long[total];
    prefetchBytes(ordinal, addresses, from, values);
    long[][] source = heaps[ordinal];
    for (int row = 0, at = 0; row < values.length; row++) {
      long word = values[row];
      if (!ByteValues.isInline(word)) {
        int size = heapWords(word);
        ColumnWriter.copy(
            source[batchOf(addresses[from + row])], ByteValues.start(word), heap, at, size);
        values[row] = ByteValues.inHeap(at, ByteValues.length(word));
        at += size;
      }
    }
    return heap;
  }

  private boolean @Nullable [] gatherNulls(int ordinal, int[] addresses, int from, long[] values) {
    boolean[] found = null;
    for (int row = 0; row < values.length; row++) {
      int address = addresses[from + row];
      // Only a zero can be a null, which saves most reads.
      if (values[row] == 0 && batchAt(address).column(ordinal).isNull(rowOf(address))) {
        found = found == null ? new boolean[values.length] : found;
        found[row] = true;
      }
    }
    return found;
  }

  private static int heapWords(long word) {
    return ByteValues.isInline(word) ? 0 : ByteValues.wordsFor(ByteValues.length(word));
  }
}
