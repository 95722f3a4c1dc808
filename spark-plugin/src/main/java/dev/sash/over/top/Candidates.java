package dev.sash.over.top;

import dev.sash.column.BatchList;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.KeyTable;
import dev.sash.column.WordColumn;
import dev.sash.memory.TaskPages;
import dev.sash.operator.sort.SortedBatches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that may still be among the best of their keys.
 *
 * <p>Each key that has enough rows has a bar: the worst row that it keeps. A row that does not pass
 * the bar is dropped after one comparison. The others stay in the batches in which they came, until
 * most rows of those are beaten and a sifting copies the rest. Rows that tie keep their order.
 */
final class Candidates {
  private static final int NO_BAR = -1;

  /** Less than this is not worth sifting. */
  private static final long LEAST_BYTES = 2 << 20;

  /** A candidate's address in an array that doubles, and its share of a sifting. */
  private static final int BYTES_PER_ROW = 2 * Integer.BYTES + SortedBatches.BYTES_PER_ROW;

  private final TopRule rule;
  private final TopColumns columns;
  private final TaskPages memory;
  private final KeyTable keys;
  private final BatchOrdering order;
  private final BatchOrdering byNumber;
  private final BatchOrdering byNumberAndOrder;
  private final int[] numbers = new int[ColumnBatch.MOST_ROWS];
  private final int numberColumn;

  private BatchList rows;

  /** By key: the bar's address, and how many candidates the key has had since the last sifting. */
  private int[] bars = {};

  private int[] counts = {};

  /** By key: the bar's prefix, which saves fetching its row. With no bar, the greatest long. */
  private long[] prefixes = {};

  private int[] addresses = {};
  private int size;

  /** How many rows that are held are dropped, or more than their key's share. */
  private long surplus;

  Candidates(TopRule rule, TopColumns columns, TaskPages memory) {
    this.rule = rule;
    this.columns = columns;
    this.memory = memory;
    this.keys = new KeyTable(columns.schema.select(columns.keys));
    this.order = columns.byOrder();
    this.byNumber = columns.byNumber();
    this.byNumberAndOrder = columns.byNumberAndOrder();
    this.numberColumn = columns.schema.width();
    this.rows = new BatchList(columns.numbered);
  }

  long bytes() {
    return keys.bytes()
        + (long) bars.length * (2 * Integer.BYTES + Long.BYTES)
        + rows.bytes()
        + (long) size * BYTES_PER_ROW;
  }

  /** Whether it can address no more. */
  boolean isFull() {
    return rows.count() >= BatchList.MOST_BATCHES || keys.size() >= 1 << 28;
  }

  /** An estimate of how many rows would be left after a sifting. */
  long survivors() {
    return rows.rows() - surplus;
  }

  void add(ColumnBatch batch) {
    keys.number(batch.select(columns.keys), 0, batch.size(), numbers);
    if (keys.size() > bars.length) {
      int known = bars.length;
      bars = Arrays.copyOf(bars, 2 * keys.size());
      counts = Arrays.copyOf(counts, bars.length);
      prefixes = Arrays.copyOf(prefixes, bars.length);
      lowerBars(known);
    }
    if (size + batch.size() > addresses.length) {
      addresses = Arrays.copyOf(addresses, 2 * size + batch.size());
    }
    long[] keyNumbers = new long[batch.size()];
    int first = rows.add(batch.plus(new WordColumn(keyNumbers, null)));
    for (int row = 0; row < batch.size(); row++) {
      keyNumbers[row] = numbers[row];
      long prefix = order.prefix(batch, row);
      if (prefix > prefixes[numbers[row]]) {
        surplus++;
      } else {
        offer(first + row, numbers[row], prefix);
      }
    }
    if (rows.bytes() > LEAST_BYTES && survivors() < rows.rows() / 4) {
      sift();
    }
  }

  /** For when memory is short. False if too few rows would go to be worth the copy. */
  boolean shrink() {
    boolean pays = surplus > rows.rows() / 4;
    if (pays) {
      sift();
    }
    return pays;
  }

  private void lowerBars(int fromKey) {
    Arrays.fill(bars, fromKey, bars.length, NO_BAR);
    Arrays.fill(prefixes, fromKey, bars.length, Long.MAX_VALUE);
  }

  private void offer(int address, int key, long prefix) {
    int comparison =
        prefix < prefixes[key] || bars[key] == NO_BAR
            ? -1
            : order.compare(rows, address, bars[key]);
    if (comparison > 0 || (comparison == 0 && !rule.keepsTies())) {
      surplus++;
      return;
    }
    addresses[size++] = address;
    if (rule.limit() > 1) {
      surplus += comparison < 0 && ++counts[key] > rule.limit() ? 1 : 0;
    } else if (comparison == 0) {
      counts[key]++;
    } else {
      // The best row is the bar, so it rises at once.
      bars[key] = address;
      prefixes[key] = prefix;
      surplus += counts[key];
      counts[key] = 1;
    }
  }

  private void sift() {
    BatchList kept = new BatchList(columns.numbered);
    int[] ordinals = IntStream.rangeClosed(0, numberColumn).toArray();
    List<ColumnBatch> batches = new ArrayList<>();
    best().forEach(batches::add);
    lowerBars(0);
    Arrays.fill(counts, 0);
    size = 0;
    for (ColumnBatch batch : batches) {
      int first = kept.add(batch.select(ordinals));
      long[] keyNumbers = batch.column(numberColumn).words;
      long[] ranks = batch.column(numberColumn + 1).words;
      for (int row = 0; row < batch.size(); row++) {
        int key = (int) keyNumbers[row];
        addresses[size++] = first + row;
        counts[key]++;
        long places = rule.rank() == TopRule.Rank.DENSE_RANK ? ranks[row] : counts[key];
        if (places >= rule.limit()) {
          bars[key] = first + row;
          prefixes[key] = order.prefix(batch, row);
        }
      }
    }
    rows = kept;
    surplus = 0;
  }

  /**
   * The best rows so far, with their key's number and their rank. Nothing may be added meanwhile.
   */
  BatchSource best() {
    if (rule.limit() == 1) {
      dropBeaten();
      BatchSource first = candidates();
      long[] ones = new long[ColumnBatch.MOST_ROWS];
      Arrays.fill(ones, 1);
      WordColumn ranks = new WordColumn(ones, null);
      return first.map(batch -> batch.plus(ranks));
    }
    BatchList passed = new BatchList(columns.numbered);
    candidates().forEach(passed::add);
    BatchSource sorted = new SortedBatches(passed, byNumberAndOrder, memory);
    return new RankFilter(sorted, rule, byNumber, order, columns.numbered);
  }

  private void dropBeaten() {
    long[][] keyNumbers = rows.words(numberColumn);
    int kept = 0;
    for (int index = 0; index < size; index++) {
      int address = addresses[index];
      int bar = bars[(int) keyNumbers[BatchList.batchOf(address)][BatchList.rowOf(address)]];
      if (address == bar || (rule.keepsTies() && order.compare(rows, address, bar) == 0)) {
        addresses[kept++] = address;
      }
    }
    size = kept;
  }

  private BatchSource candidates() {
    return new BatchSource() {
      private int given;

      @Override
      public @Nullable ColumnBatch nextBatch() {
        if (given == size) {
          return null;
        }
        ColumnBatch batch = rows.gather(addresses, given, size);
        given += batch.size();
        return batch;
      }
    };
  }
}
