package dev.sash.column;

import java.util.Arrays;

/**
 * Batches in memory, from which rows are taken in any order. A row's address is its batch's number
 * and its index in that batch, so addresses ascend in the order in which the rows came.
 */
public final class BatchList {
  public static final int MOST_BATCHES = 1 << (Integer.SIZE - 2 - ColumnBatch.ROW_BITS);

  private static final int ROW_MASK = ColumnBatch.MOST_ROWS - 1;

  private final BatchSchema schema;
  private final ColumnWriter[] writers;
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
    this.writers = new ColumnWriter[schema.width()];
    Arrays.setAll(writers, ordinal -> new ColumnWriter(schema.layout(ordinal)));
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

  /** The most that the next {@link #gather} will take. It is fewer while rows are large. */
  public int rowsToGather() {
    return Math.min(2 * lastGathered, schema.mostRows());
  }

  /** Copies rows into a new batch: from the first address on, as many as fit, and at least one. */
  public ColumnBatch gather(int[] addresses, int from, int to) {
    int wanted = Math.min(to - from, rowsToGather());
    int size = wanted;
    for (int ordinal = 0; ordinal < words.length; ordinal++) {
      long[] target = writers[ordinal].start(size).words();
      gatherWords(words[ordinal], addresses, from, target);
      size = hasHeap[ordinal] ? fitting(target, size) : size;
    }
    WordColumn[] columns = new WordColumn[words.length];
    for (int ordinal = 0; ordinal < words.length; ordinal++) {
      if (hasHeap[ordinal]) {
        gatherBytes(ordinal, addresses, from, size);
      }
      if (hasNulls[ordinal]) {
        gatherNulls(ordinal, addresses, from, size);
      }
      columns[ordinal] = writers[ordinal].finish(size);
    }
    lastGathered = size < wanted ? size : Math.max(size, lastGathered);
    return new ColumnBatch(size, columns);
  }

  /** Brings one column of some rows into the processor's cache, many values at once. */
  public void prefetch(int ordinal, int[] addresses, long[] scratch) {
    gatherWords(words[ordinal], addresses, 0, scratch);
    if (hasHeap[ordinal]) {
      prefetchBytes(ordinal, addresses, 0, scratch, scratch.length);
    }
  }

  private void prefetchBytes(int ordinal, int[] addresses, int from, long[] values, int size) {
    long[][] source = heaps[ordinal];
    long sum = 0;
    for (int row = 0; row < size; row++) {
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

  private int fitting(long[] values, int size) {
    int row = 0;
    for (long heapWords = 0; row < size && heapWords <= schema.mostHeapWords(); row++) {
      heapWords += heapWords(values[row]);
    }
    return row;
  }

  private void gatherBytes(int ordinal, int[] addresses, int from, int size) {
    ColumnWriter writer = writers[ordinal];
    long[] values = writer.words();
    int total = 0;
    for (int row = 0; row < size; row++) {
      total += heapWords(values[row]);
    }
    writer.expect(total);
    prefetchBytes(ordinal, addresses, from, values, size);
    for (int row = 0; row < size; row++) {
      if (!ByteValues.isInline(values[row])) {
        writer.setBytes(row, values[row], heapAt(ordinal, addresses[from + row]));
      }
    }
  }

  private void gatherNulls(int ordinal, int[] addresses, int from, int size) {
    ColumnWriter writer = writers[ordinal];
    long[] values = writer.words();
    for (int row = 0; row < size; row++) {
      int address = addresses[from + row];
      // Only a zero can be a null, which saves most reads.
      if (values[row] == 0 && batchAt(address).column(ordinal).isNull(rowOf(address))) {
        writer.setNull(row);
      }
    }
  }

  private static int heapWords(long word) {
    return ByteValues.isInline(word) ? 0 : ByteValues.wordsFor(ByteValues.length(word));
  }
}
