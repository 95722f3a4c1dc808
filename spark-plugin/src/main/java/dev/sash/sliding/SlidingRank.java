package dev.sash.sliding;

import java.util.Arrays;

/**
 * The key of a given rank in a queue, in O(log size) while the rank moves slowly. The keys up to
 * that rank are in one heap and the rest in another, and each key's place is tracked so that the
 * oldest can be taken out.
 */
public final class SlidingRank implements OrderStatistics {
  private static final int INITIAL_CAPACITY = 16;
  private static final int MAXIMUM_CAPACITY = 1 << 30;

  /** A place, and room in both heaps; twice, since growth copies. */
  private static final long BYTES_PER_KEY = 2L * (Integer.BYTES + 2 * (Long.BYTES + Integer.BYTES));

  private final MemoryBudget budget;
  private final Heap lower = new Heap(-1);
  private final Heap upper = new Heap(0);

  /** A ring by ticket: the key's index in the upper heap, or its complement in the lower one. */
  private int[] places = new int[INITIAL_CAPACITY];

  private int oldestTicket;

  public SlidingRank(MemoryBudget budget) {
    this.budget = budget;
  }

  @Override
  public long size() {
    return (long) lower.size + upper.size;
  }

  @Override
  public void add(long key) {
    if (size() == places.length) {
      resize(places.length * 2L);
    }
    Heap heap = lower.size > 0 && key < lower.top() ? lower : upper;
    heap.add(key, oldestTicket + (int) size());
  }

  @Override
  public void remove(long oldest) {
    int place = places[oldestTicket++ & (places.length - 1)];
    if (place < 0) {
      lower.remove(~place);
    } else {
      upper.remove(place);
    }
  }

  @Override
  public void clear() {
    lower.size = 0;
    upper.size = 0;
    if (places.length > INITIAL_CAPACITY) {
      resize(INITIAL_CAPACITY);
    }
  }

  @Override
  public long select(long rank) {
    while (lower.size <= rank) {
      upper.moveTopTo(lower);
    }
    while (lower.size > rank + 1) {
      lower.moveTopTo(upper);
    }
    return lower.top();
  }

  @Override
  public long following() {
    return upper.top();
  }

  private void resize(long capacity) {
    budget.resize(capacity > MAXIMUM_CAPACITY ? Long.MAX_VALUE : capacity * BYTES_PER_KEY);
    places = new int[(int) capacity];
    lower.resize();
    upper.resize();
  }

  /** A binary min-heap. The lower one stores complements, which reverses its order. */
  private final class Heap {
    private final int flip;
    private long[] keys = new long[INITIAL_CAPACITY];
    private int[] tickets = new int[INITIAL_CAPACITY];
    private int size;

    Heap(int flip) {
      this.flip = flip;
    }

    long top() {
      return keys[0] ^ flip;
    }

    void add(long key, int ticket) {
      settle(size++, key ^ flip, ticket);
    }

    void remove(int index) {
      if (index < --size) {
        settle(index, keys[size], tickets[size]);
      }
    }

    void moveTopTo(Heap other) {
      other.add(top(), tickets[0]);
      remove(0);
    }

    void resize() {
      keys = Arrays.copyOf(keys, places.length);
      tickets = Arrays.copyOf(tickets, places.length);
      for (int index = 0; index < size; index++) {
        put(index, keys[index], tickets[index]);
      }
    }

    /** Moves the hole up or down to where the key belongs. */
    private void settle(int start, long key, int ticket) {
      int hole = start;
      while (hole > 0 && keys[(hole - 1) / 2] > key) {
        int parent = (hole - 1) / 2;
        put(hole, keys[parent], tickets[parent]);
        hole = parent;
      }
      for (int child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
        if (child + 1 < size && keys[child + 1] < keys[child]) {
          child++;
        }
        if (keys[child] >= key) {
          break;
        }
        put(hole, keys[child], tickets[child]);
        hole = child;
      }
      put(hole, key, ticket);
    }

    private void put(int index, long key, int ticket) {
      keys[index] = key;
      tickets[index] = ticket;
      places[ticket & (places.length - 1)] = index ^ flip;
    }
  }
}
