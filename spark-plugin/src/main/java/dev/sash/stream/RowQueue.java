package dev.sash.stream;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A priority queue for rows that mostly come in order. Those take a comparison or a few, and only
 * the others go to a heap.
 */
final class RowQueue {
  /** A row may be moved before so many, as rows of one time must be. */
  private static final int MOST_STEPS = 12;

  private final Comparator<InternalRow> order;
  private final PriorityQueue<InternalRow> strays;
  private final List<InternalRow> inOrder = new ArrayList<>();

  /** Those before it have been removed. */
  private int first;

  RowQueue(Comparator<InternalRow> order) {
    this.order = order;
    this.strays = new PriorityQueue<>(order);
  }

  int size() {
    return inOrder.size() - first + strays.size();
  }

  boolean isEmpty() {
    return size() == 0;
  }

  void add(InternalRow row) {
    int place = inOrder.size();
    while (place > first && order.compare(inOrder.get(place - 1), row) > 0) {
      if (inOrder.size() - --place > MOST_STEPS) {
        strays.add(row);
        return;
      }
    }
    inOrder.add(place, row);
  }

  InternalRow element() {
    return strayIsNext() ? strays.element() : inOrder.get(first);
  }

  InternalRow remove() {
    if (strayIsNext()) {
      return strays.remove();
    }
    InternalRow row = inOrder.set(first++, InternalRow.empty());
    if (2 * first >= inOrder.size() && (first > MOST_STEPS || first == inOrder.size())) {
      inOrder.subList(0, first).clear();
      first = 0;
    }
    return row;
  }

  /** In no order. */
  List<InternalRow> all() {
    List<InternalRow> all = new ArrayList<>(inOrder.subList(first, inOrder.size()));
    all.addAll(strays);
    return all;
  }

  void clear() {
    inOrder.clear();
    strays.clear();
    first = 0;
  }

  private boolean strayIsNext() {
    return !strays.isEmpty()
        && (first == inOrder.size() || order.compare(strays.element(), inOrder.get(first)) < 0);
  }
}
