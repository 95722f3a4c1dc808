package dev.sash.operator.sort;

import dev.sash.column.BatchList;
import dev.sash.column.BatchOrdering;
import dev.sash.column.ByteValues;
import dev.sash.column.ValueLayout;
import dev.sash.column.WordColumn;

/**
 * Reads one sort key as a series of parts: longs that order the rows as Spark orders the key. A
 * number is one part. A string has one for every eight bytes, and then its length.
 */
final class KeyWords {
  static final int FIRST = 0;

  /** The part before the first. It is read only where there are nulls to set apart. */
  private static final int NULL_FLAG = FIRST - 1;

  /** It puts a string before the same string with zero bytes appended. */
  private static final int LENGTH = Integer.MAX_VALUE;

  private final BatchOrdering.Key key;
  private final BatchList rows;
  private final long[][] words;
  private final long[] entries;
  private final long addressMask;
  private final long directionMask;
  private final boolean hasManyParts;

  KeyWords(BatchOrdering.Key key, BatchList rows, long[] entries, long addressMask) {
    this.key = key;
    this.rows = rows;
    this.words = rows.words(key.ordinal());
    this.entries = entries;
    this.addressMask = addressMask;
    this.directionMask = key.ascending() ? 0 : -1;
    this.hasManyParts = rows.hasHeap(key.ordinal());
  }

  /** Whether the key ends with this part in every row. */
  boolean isLast(int part) {
    return part != NULL_FLAG && (!hasManyParts || part == LENGTH);
  }

  boolean hasPartAfter(int position, int part) {
    return part == NULL_FLAG ? !isNull(position) : !isLast(part);
  }

  /**
   * Puts one part of each entry's key in the same place of the target, and says which: this one,
   * the one before it if there are nulls, or a later one if all rows agree until there.
   */
  int read(int from, int to, int part, long[] target) {
    for (int position = from; position < to; position++) {
      int address = (int) (entries[position] & addressMask);
      target[position] = words[BatchList.batchOf(address)][BatchList.rowOf(address)];
    }
    if (part <= FIRST && rows.hasNulls(key.ordinal()) && hasNull(from, to, target)) {
      for (int position = from; position < to; position++) {
        target[position] = (target[position] == 0 && isNull(position)) == key.nullsFirst() ? 0 : 1;
      }
      return NULL_FLAG;
    } else if (hasManyParts) {
      return readBytes(from, to, part, target);
    }
    ValueLayout layout = key.layout();
    if (layout == ValueLayout.OBJECT) {
      for (int position = from; position < to; position++) {
        target[position] = ByteValues.sortable(target[position]) ^ directionMask;
      }
    } else if (layout.isFloatingPoint() || directionMask != 0) {
      for (int position = from; position < to; position++) {
        target[position] = layout.ordered(target[position]) ^ directionMask;
      }
    }
    return FIRST;
  }

  /** One pass skips all that the rows share, however long that is. */
  private int readBytes(int from, int to, int leastPart, long[] target) {
    long first = target[from];
    long[] firstHeap = heap(from);
    int part = LENGTH;
    for (int position = from + 1; position < to && part > leastPart; position++) {
      long[] heap = heap(position);
      part = ByteValues.mismatch(first, firstHeap, target[position], heap, leastPart, part);
    }
    for (int position = from; position < to; position++) {
      long word = target[position];
      long ascending =
          part == LENGTH
              ? ByteValues.length(word)
              : ByteValues.sortable(ByteValues.part(word, heap(position), part));
      target[position] = ascending ^ directionMask;
    }
    return part;
  }

  private boolean hasNull(int from, int to, long[] values) {
    for (int position = from; position < to; position++) {
      if (values[position] == 0 && isNull(position)) {
        return true;
      }
    }
    return false;
  }

  private boolean isNull(int position) {
    return column(position).isNull(BatchList.rowOf((int) entries[position]));
  }

  private long[] heap(int position) {
    return rows.heapAt(key.ordinal(), (int) (entries[position] & addressMask));
  }

  private WordColumn column(int position) {
    return rows.batchAt((int) (entries[position] & addressMask)).column(key.ordinal());
  }
}
