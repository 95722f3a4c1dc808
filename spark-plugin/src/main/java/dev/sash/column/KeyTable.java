package dev.sash.column;

import java.util.Arrays;

/**
 * Numbers the distinct keys of batches from 0, in the order in which they first come. Keys are
 * equal if their words and bytes are, and a null is a key like any other.
 */
public final class KeyTable {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final int FIRST_SLOTS = 1 << 10;

  private final boolean[] holdsBytes;
  private final ColumnWriter[] writers;
  private final WordColumn[] keys;
  private final long[] hashes = new long[ColumnBatch.MOST_ROWS];

  /** The high half of a key's hash, above its number plus one. Zero is an empty slot. */
  private long[] slots = new long[FIRST_SLOTS];

  private int size;

  @SuppressWarnings("UnusedVariable") // Writing it keeps the compiler from dropping the reads.
  private long prefetched;

  public KeyTable(BatchSchema schema) {
    holdsBytes = new boolean[schema.width()];
    writers = new ColumnWriter[schema.width()];
    keys = new WordColumn[schema.width()];
    for (int key = 0; key < writers.length; key++) {
      holdsBytes[key] = schema.holdsBytes(key);
      writers[key] = new ColumnWriter(schema.layout(key));
    }
    clear();
  }

  public void clear() {
    if (slots.length <= 2 * ColumnBatch.MOST_ROWS) {
      Arrays.fill(slots, 0);
    } else {
      slots = new long[FIRST_SLOTS];
    }
    size = 0;
    Arrays.setAll(keys, key -> writers[key].start(slots.length / 2).view());
  }

  public int size() {
    return size;
  }

  public long bytes() {
    return (long) slots.length * Long.BYTES + new ColumnBatch(size, keys).bytes();
  }

  /** One column of the keys, by their numbers. */
  public WordColumn keys(int key) {
    return keys[key];
  }

  /** Mixes one column into the hashes of its rows from {@code from} to {@code to}. */
  public static void hash(WordColumn column, long[] hashes, int from, int to) {
    long[] words = column.words;
    long[] heap = column.heap;
    if (isPlain(column)) {
      for (int row = from; row < to; row++) {
        hashes[row] = mix(hashes[row], words[row]);
      }
      return;
    }
    for (int row = from; row < to; row++) {
      long word = words[row];
      long hash = hashes[row];
      if (heap.length > 0 && !ByteValues.isInline(word)) {
        int start = ByteValues.start(word);
        word = ByteValues.length(word);
        for (int end = start + ByteValues.wordsFor((int) word); start < end; start++) {
          hash = mix(hash, heap[start]);
        }
      }
      hashes[row] = mix(hash, column.isNull(row) ? GOLDEN_RATIO : word);
    }
  }

  private static long mix(long hash, long word) {
    long product = (hash ^ word) * GOLDEN_RATIO;
    return (product ^ product >>> Integer.SIZE) * GOLDEN_RATIO;
  }

  /** Gives the rows from {@code from} to {@code to} their keys' numbers. It has just the keys. */
  public void number(ColumnBatch batch, int from, int to, int[] numbers) {
    Arrays.fill(hashes, from, to, 1);
    boolean plain = true;
    for (int key = 0; key < keys.length; key++) {
      WordColumn column = batch.column(key);
      hash(column, hashes, from, to);
      plain &= isPlain(column) && isPlain(keys[key]);
    }
    if (slots.length > 1 << 16) {
      prefetch(from, to, numbers);
    }
    for (int row = from; row < to; row++) {
      long high = hashes[row] & -1L << Integer.SIZE;
      int mask = slots.length - 1;
      for (int slot = slotOf(high); ; slot = (slot + 1) & mask) {
        long entry = slots[slot];
        int number = (int) entry - 1;
        if (entry == 0) {
          numbers[row] = size;
          add(batch, row, slot, high);
          break;
        } else if ((entry ^ high) >>> Integer.SIZE == 0
            && (plain ? hasWords(number, batch, row) : hasValues(number, batch, row))) {
          numbers[row] = number;
          break;
        }
      }
    }
  }

  private static boolean isPlain(WordColumn column) {
    return column.nulls == null && column.heap.length == 0;
  }

  /** In such short loops, the processor has many of the reads under way at once. */
  private void prefetch(int from, int to, int[] likely) {
    for (int row = from; row < to; row++) {
      long entry = slots[slotOf(hashes[row])];
      likely[row] = (entry ^ hashes[row]) >>> Integer.SIZE == 0 ? Math.max(0, (int) entry - 1) : 0;
    }
    long sum = 0;
    for (WordColumn known : keys) {
      for (int row = from; row < to; row++) {
        sum += known.words[likely[row]];
      }
      for (int row = from; row < to && known.heap.length > 0; row++) {
        sum += ByteValues.part(known.words[likely[row]], known.heap, 0);
      }
    }
    prefetched = sum;
  }

  private int slotOf(long hash) {
    return (int) (hash >>> Long.numberOfLeadingZeros(slots.length - 1));
  }

  private boolean hasWords(int number, ColumnBatch batch, int row) {
    for (int key = 0; key < keys.length; key++) {
      if (keys[key].words[number] != batch.column(key).words[row]) {
        return false;
      }
    }
    return true;
  }

  private boolean hasValues(int number, ColumnBatch batch, int row) {
    for (int key = 0; key < keys.length; key++) {
      WordColumn known = keys[key];
      WordColumn given = batch.column(key);
      long left = known.words[number];
      long right = given.words[row];
      if (known.isNull(number) != given.isNull(row)
          || (holdsBytes[key]
              ? !ByteValues.equal(left, known.heap, right, given.heap)
              : left != right)) {
        return false;
      }
    }
    return true;
  }

  private void add(ColumnBatch batch, int row, int slot, long high) {
    for (int key = 0; key < keys.length; key++) {
      WordColumn column = batch.column(key);
      if (isPlain(column)) {
        keys[key].words[size] = column.words[row];
      } else {
        writers[key].set(size, column, row);
        keys[key] = writers[key].view();
      }
    }
    slots[slot] = high | ++size;
    if (size == slots.length / 2) {
      grow();
    }
  }

  /** A slot comes from the hash's highest bits, so this writes the new table from start to end. */
  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long entry : old) {
      if (entry != 0) {
        int slot = slotOf(entry);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
    for (int key = 0; key < keys.length; key++) {
      writers[key].grow(slots.length / 2);
      keys[key] = writers[key].view();
    }
  }
}
