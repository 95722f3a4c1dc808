package dev.sash.column;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a {@link BatchList} in another order.
 *
 * <p>Each column is read in order and written at random, which takes a fifth of the time of reading
 * a batch of all columns at random. It then takes the place of its source, so the move needs room
 * for a word and an address for each row. Long values could need any room, and move only when their
 * batch is asked for.
 */
final class ReorderedBatches implements BatchSource {
  private final BatchList rows;
  private final int[] addresses;
  private final Deque<ColumnBatch> picked = new ArrayDeque<>();

  /** How many rows have been given: of all, and of the first batch that is picked. */
  private int given;

  private int givenOfFirst;

  ReorderedBatches(BatchList rows, BatchSchema schema, int[] addresses, int[] ends) {
    this.rows = rows;
    this.addresses = addresses;
    int[] sizes = sizes(ends, schema.mostRows());
    int[] starts = new int[rows.count() + 1];
    for (int batch = 0; batch < rows.count(); batch++) {
      starts[batch + 1] = starts[batch] + rows.batch(batch).size();
    }
    int[] places = places(starts, sizes);
    WordColumn[][] sources = rows.release();
    WordColumn[][] columns = new WordColumn[sizes.length][schema.width()];
    for (int ordinal = 0; ordinal < schema.width(); ordinal++) {
      WordColumn[] moved = move(sources[ordinal], starts, places, sizes);
      sources[ordinal] = moved;
      for (int batch = 0; batch < sizes.length; batch++) {
        columns[batch][ordinal] = moved[batch];
      }
    }
    for (int batch = 0; batch < sizes.length; batch++) {
      picked.add(new ColumnBatch(sizes[batch], columns[batch]));
    }
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    if (picked.isEmpty()) {
      return null;
    }
    ColumnBatch batch = rows.complete(picked.element(), givenOfFirst, addresses, given);
    given += batch.size();
    givenOfFirst += batch.size();
    if (givenOfFirst == picked.element().size()) {
      picked.remove();
      givenOfFirst = 0;
    }
    return batch;
  }

  /** The new address of each row, by its position in the list. */
  private int[] places(int[] starts, int[] sizes) {
    int[] places = new int[addresses.length];
    for (int batch = 0, from = 0; batch < sizes.length; from += sizes[batch++]) {
      for (int row = 0; row < sizes[batch]; row++) {
        int address = addresses[from + row];
        places[starts[BatchList.batchOf(address)] + BatchList.rowOf(address)] =
            BatchList.address(batch, row);
      }
    }
    return places;
  }

  private static WordColumn[] move(WordColumn[] source, int[] starts, int[] places, int[] sizes) {
    long[][] words = new long[sizes.length][];
    Arrays.setAll(words, batch -> new long[sizes[batch]]);
    boolean[][] nulls = new boolean[sizes.length][];
    for (int batch = 0; batch < source.length; batch++) {
      int size = starts[batch + 1] - starts[batch];
      scatter(source[batch].words, size, places, starts[batch], words);
      boolean[] known = source[batch].nulls;
      for (int row = 0; known != null && row < size; row++) {
        if (known[row]) {
          int place = places[starts[batch] + row];
          int target = BatchList.batchOf(place);
          if (nulls[target] == null) {
            nulls[target] = new boolean[sizes[target]];
          }
          nulls[target][BatchList.rowOf(place)] = true;
        }
      }
    }
    WordColumn[] moved = new WordColumn[sizes.length];
    Arrays.setAll(moved, batch -> new WordColumn(words[batch], nulls[batch]));
    return moved;
  }

  private static void scatter(long[] source, int size, int[] places, int from, long[][] target) {
    for (int row = 0; row < size; row++) {
      int place = places[from + row];
      target[BatchList.batchOf(place)][BatchList.rowOf(place)] = source[row];
    }
  }

  /** Equal parts, so that no stretch ends in a batch of a few rows. */
  private static int[] sizes(int[] ends, int mostRows) {
    IntStream.Builder sizes = IntStream.builder();
    int from = 0;
    for (int end : ends) {
      while (from < end) {
        int parts = (end - from - 1) / mostRows + 1;
        int size = (end - from - 1) / parts + 1;
        sizes.add(size);
        from += size;
      }
    }
    return sizes.build().toArray();
  }
}
