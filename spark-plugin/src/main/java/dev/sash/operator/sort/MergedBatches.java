package dev.sash.operator.sort;

import dev.sash.column.BatchList;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges sorted runs. Of equal rows, those of the earlier run come first. */
final class MergedBatches implements BatchSource {
  private final List<BatchSource> runs;
  private final BatchOrdering ordering;

  /** The batch that each run is at, under the run's number. */
  private final BatchList heads;

  /** A binary heap of the address of each run's next row. */
  private final int[] heap;

  private final int[] chosen = new int[ColumnBatch.MOST_ROWS];
  private int size;

  /** The rows that {@link #chosen} still has are from here to {@code count}. */
  private int given;

  private int count;

  /** Whether the run at the top of the heap has given the last row of its batch. */
  private boolean exhausted;

  MergedBatches(List<BatchSource> all, BatchOrdering ordering, BatchSchema schema) {
    this.runs = new ArrayList<>();
    this.ordering = ordering;
    this.heads = new BatchList(schema);
    this.heap = new int[all.size()];
    for (BatchSource run : all) {
      ColumnBatch batch = run.nextBatch();
      if (batch != null) {
        runs.add(run);
        heap[size++] = heads.add(batch);
      }
    }
    for (int index = size / 2 - 1; index >= 0; index--) {
      siftDown(index);
    }
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    if (given == count) {
      if (exhausted) {
        replaceTop();
      }
      if (size == 0) {
        return null;
      }
      choose();
    }
    ColumnBatch batch = heads.gather(chosen, given, count);
    given += batch.size();
    return batch;
  }

  /** It stops where a run needs its next batch, as that takes the place of the last. */
  private void choose() {
    given = 0;
    count = 0;
    while (count < chosen.length && !exhausted) {
      int address = heap[0];
      chosen[count++] = address;
      exhausted = BatchList.rowOf(address) + 1 == heads.batchAt(address).size();
      if (!exhausted) {
        heap[0]++;
        siftDown(0);
      }
    }
  }

  private void replaceTop() {
    exhausted = false;
    int run = BatchList.batchOf(heap[0]);
    ColumnBatch batch = runs.get(run).nextBatch();
    if (batch == null) {
      heap[0] = heap[--size];
    } else {
      heads.replace(run, batch);
      heap[0] = BatchList.address(run, 0);
    }
    siftDown(0);
  }

  private void siftDown(int start) {
    int address = heap[start];
    int hole = start;
    for (int child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size && isBefore(heap[child + 1], heap[child])) {
        child++;
      }
      if (!isBefore(heap[child], address)) {
        break;
      }
      heap[hole] = heap[child];
      hole = child;
    }
    heap[hole] = address;
  }

  private boolean isBefore(int left, int right) {
    int order = ordering.compare(heads, left, right);
    return order < 0 || (order == 0 && left < right);
  }
}
