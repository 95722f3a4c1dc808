package dev.sash.sliding;

import java.util.Arrays;

/**
 * For each of some registers, the greatest of the small positive numbers that the items in a queue
 * gave it. It keeps only the latest item for each number, so its size does not follow the queue's.
 */
public final class SlidingRegisters {
  private static final long[] NONE = {};

  /** By register and number: one more than the latest item's position, or zero. */
  private final long[][] latest;

  private final byte[] greatest;

  public SlidingRegisters(int registers) {
    latest = new long[registers][];
    greatest = new byte[registers];
    clear();
  }

  /** Zero if no item gave the register a number. */
  public int get(int register) {
    return greatest[register];
  }

  /** Says whether the register changed. */
  public boolean add(int register, int number, long position) {
    if (latest[register].length <= number) {
      latest[register] = Arrays.copyOf(latest[register], number + 1);
    }
    latest[register][number] = position + 1;
    boolean raises = number > greatest[register];
    if (raises) {
      greatest[register] = (byte) number;
    }
    return raises;
  }

  /** Removes the oldest item, and says whether the register changed. */
  public boolean remove(int register, int number, long position) {
    long[] items = latest[register];
    if (items[number] != position + 1) {
      return false;
    }
    items[number] = 0;
    int before = greatest[register];
    while (greatest[register] > 0 && items[greatest[register]] == 0) {
      greatest[register]--;
    }
    return greatest[register] != before;
  }

  public void clear() {
    Arrays.fill(latest, NONE);
    Arrays.fill(greatest, (byte) 0);
  }
}
