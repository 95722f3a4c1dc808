package dev.sash.pattern.match;

import dev.sash.sliding.PagedRecords;
import dev.sash.sliding.Pages;
import java.util.Arrays;

/**
 * Pairs of a row and the state into which it was taken, from which no match followed. Only
 * junctions are kept: a search that stops at those never comes to another state twice.
 */
final class DeadEnds {
  /** Each state's bit in a row's record, or -1. */
  private final int[] bits;

  private final int width;
  private final PagedRecords records;
  private final PagedRecords.Cursor cursor;

  /** A position's record has this much more as its index. */
  private long shift;

  /** No row from this position on has a record. */
  private long end;

  DeadEnds(Automaton automaton, Pages pages) {
    bits = new int[automaton.size()];
    int junctions = 0;
    for (int state = 0; state < bits.length; state++) {
      bits[state] = automaton.isJunction(state) ? junctions++ : -1;
    }
    width = junctions / Long.SIZE + 1;
    records = new PagedRecords(pages, width);
    cursor = records.cursor(true);
  }

  boolean contains(long position, int state) {
    int bit = bits[state];
    return position < end
        && bit >= 0
        && (cursor.get(position + shift, bit / Long.SIZE) & 1L << bit) != 0;
  }

  void add(long position, int state) {
    int bit = bits[state];
    if (bit >= 0) {
      for (; end <= position; end++) {
        int offset = cursor.seek(end + shift);
        Arrays.fill(cursor.words(), offset, offset + width, 0);
      }
      int offset = cursor.seek(position + shift);
      cursor.words()[offset + bit / Long.SIZE] |= 1L << bit;
    }
  }

  /** No row before this one will be asked for. */
  void advanceTo(long position) {
    if (position >= end) {
      restartAt(position);
    } else {
      records.releaseBefore(position + shift);
    }
  }

  /** Forgets them all. */
  void restartAt(long position) {
    shift += end - position;
    end = position;
    records.releaseBefore(position + shift);
  }
}
