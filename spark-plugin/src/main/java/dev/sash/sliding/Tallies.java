package dev.sash.sliding;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Counted values in a binary heap, with the most frequent on top, and of those the first. */
public final class Tallies<T> {
  /** A value with its count. Its number is positive, and is used again once the count is zero. */
  public static final class Tally<T> {
    private final T value;
    private final int number;
    private long count;
    private int place;

    /** For the caller: where the value last occurred. */
    public long position;

    private Tally(T value, int number) {
      this.value = value;
      this.number = number;
    }

    public int number() {
      return number;
    }

    public T value() {
      return value;
    }
  }

  private final Comparator<? super T> order;
  private final List<Tally<T>> heap = new ArrayList<>();
  private final List<@Nullable Tally<T>> numbered = new ArrayList<>();
  private final Deque<Integer> freeNumbers = new ArrayDeque<>();

  public Tallies(Comparator<? super T> order) {
    this.order = order;
  }

  /** Starts to count a value, from zero. */
  public Tally<T> open(T value) {
    if (freeNumbers.isEmpty()) {
      numbered.add(null);
      freeNumbers.push(numbered.size());
    }
    Tally<T> tally = new Tally<>(value, freeNumbers.pop());
    numbered.set(tally.number - 1, tally);
    tally.place = heap.size();
    heap.add(tally);
    return tally;
  }

  public Tally<T> get(int number) {
    return Objects.requireNonNull(numbered.get(number - 1));
  }

  public void increase(Tally<T> tally) {
    tally.count++;
    settle(tally, tally.place);
  }

  /** Says whether the count is now zero, and the tally gone. */
  public boolean decrease(Tally<T> tally) {
    if (--tally.count > 0) {
      settle(tally, tally.place);
      return false;
    }
    Tally<T> last = heap.remove(heap.size() - 1);
    if (last != tally) {
      settle(last, tally.place);
    }
    numbered.set(tally.number - 1, null);
    freeNumbers.push(tally.number);
    return true;
  }

  public @Nullable Tally<T> top() {
    return heap.isEmpty() ? null : heap.get(0);
  }

  /** Whether another value is as frequent as the top one. */
  public boolean isTied() {
    return (heap.size() > 1 && heap.get(1).count == heap.get(0).count)
        || (heap.size() > 2 && heap.get(2).count == heap.get(0).count);
  }

  public void clear() {
    heap.clear();
    numbered.clear();
    freeNumbers.clear();
  }

  private void settle(Tally<T> tally, int start) {
    int hole = start;
    while (hole > 0 && beats(tally, heap.get((hole - 1) / 2))) {
      put(heap.get((hole - 1) / 2), hole);
      hole = (hole - 1) / 2;
    }
    for (int child = 2 * hole + 1; child < heap.size(); child = 2 * hole + 1) {
      if (child + 1 < heap.size() && beats(heap.get(child + 1), heap.get(child))) {
        child++;
      }
      if (!beats(heap.get(child), tally)) {
        break;
      }
      put(heap.get(child), hole);
      hole = child;
    }
    put(tally, hole);
  }

  private boolean beats(Tally<T> one, Tally<T> other) {
    return one.count == other.count
        ? order.compare(one.value, other.value) < 0
        : one.count > other.count;
  }

  private void put(Tally<T> tally, int place) {
    heap.set(place, tally);
    tally.place = place;
  }
}
