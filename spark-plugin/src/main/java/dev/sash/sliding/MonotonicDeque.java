package dev.sash.sliding;

import java.util.function.LongPredicate;

/**
 * The position of the least key in a sliding range, in amortised O(1). It keeps the positions that
 * could still win: one that a later position beats never will, since it leaves the range first.
 */
public final class MonotonicDeque {
  /** What {@link #winner} gives for an empty range. */
  public static final long NONE = Long.MAX_VALUE;

  private static final int POSITION = 0;
  private static final int KEY = 1;

  private final PagedRecords entries;
  private final PagedRecords.Cursor front;
  private final PagedRecords.Cursor back;
  private long head;
  private long tail;
  private long winner = NONE;

  public MonotonicDeque(Pages pages) {
    entries = new PagedRecords(pages, 2);
    front = entries.cursor(false);
    back = entries.cursor(true);
  }

  /** Adds the next position. Of equal keys the earliest wins, or else the latest. */
  public void add(long position, long key, boolean latestWins) {
    long index = tail;
    while (index > head) {
      long last = back.get(index - 1, KEY);
      if (last < key || (last == key && !latestWins)) {
        break;
      }
      index--;
    }
    put(index, position, key);
  }

  /** Adds the next position, for keys that the caller holds and compares. */
  public void add(long position, LongPredicate beatsPosition) {
    long index = tail;
    while (index > head && beatsPosition.test(back.get(index - 1, POSITION))) {
      index--;
    }
    put(index, position, 0);
  }

  public void removeBefore(long position) {
    if (winner < position) {
      do {
        winner = ++head < tail ? front.get(head, POSITION) : NONE;
      } while (winner < position);
      entries.releaseBefore(head);
      if (head == tail) {
        back.seek(head);
        entries.releaseAfter(head);
      }
    }
  }

  public long winner() {
    return winner;
  }

  private void put(long index, long position, long key) {
    int offset = back.seek(index);
    long[] words = back.words();
    words[offset + POSITION] = position;
    words[offset + KEY] = key;
    tail = index + 1;
    if (index == head) {
      winner = position;
    }
  }
}
