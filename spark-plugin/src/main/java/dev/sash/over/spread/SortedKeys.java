package dev.sash.over.spread;

import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchWriter;
import dev.sash.column.ColumnBatch;
import dev.sash.column.ValueLayout;
import dev.sash.column.WordColumn;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** A few distinct keys in order, among which rows of batches are sought. */
final class SortedKeys {
  private final ColumnBatch[] keys;
  private final BatchOrdering ordering;

  /** The first field, if it is a number. Most comparisons need only that. */
  private final BatchOrdering.@Nullable Key leading;

  private final long[] leadingRanks;

  /** The keys have all the fields of {@code form}. Those from {@code from} to {@code to} count. */
  SortedKeys(List<UnsafeRow> sorted, KeyBatches form, int from, int to) {
    BatchWriter writer = new BatchWriter(form.schema());
    keys = new ColumnBatch[sorted.size()];
    for (int index = 0; index < keys.length; index++) {
      writer.add(sorted.get(index));
      keys[index] = new ColumnBatch(1, writer.finish());
    }
    ordering = form.ordering(from, to);
    leading =
        ordering.leadingKeys().stream()
            .findFirst()
            .filter(key -> key.layout() != ValueLayout.OBJECT)
            .orElse(null);
    leadingRanks = Arrays.stream(keys).mapToLong(key -> rank(key, 0)).toArray();
  }

  /** As {@link java.util.Arrays#binarySearch}: the key's index, or the complement of its place. */
  int search(ColumnBatch batch, int row) {
    long rank = rank(batch, row);
    int low = firstNotBelow(rank);
    if (low == keys.length || leadingRanks[low] != rank) {
      return ~low;
    }
    int high = rank == Long.MAX_VALUE ? keys.length : firstNotBelow(rank + 1);
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = ordering.compare(batch, row, keys[middle], 0);
      if (order == 0) {
        return middle;
      } else if (order < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return ~low;
  }

  /** The steps do not depend on the rank, and each is a move, not a branch to mispredict. */
  private int firstNotBelow(long rank) {
    int first = 0;
    int left = leadingRanks.length;
    for (; left > 1; left -= left >>> 1) {
      first += leadingRanks[first + (left >>> 1) - 1] < rank ? left >>> 1 : 0;
    }
    return left == 1 && leadingRanks[first] < rank ? first + 1 : first;
  }

  /** It never falls as the key rises. */
  private long rank(ColumnBatch batch, int row) {
    if (leading == null) {
      return 0;
    }
    WordColumn column = batch.column(leading.ordinal());
    if (column.isNull(row)) {
      return leading.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    long ordered = leading.layout().ordered(column.words[row]);
    return leading.ascending() ? ordered : ~ordered;
  }
}
