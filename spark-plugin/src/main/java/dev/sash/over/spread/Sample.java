package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.column.BatchRow;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.operator.Jobs;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Some of the input's sort keys, in order. It decides only how even the ranges are, never a result.
 */
final class Sample {
  /** The driver holds keys and summaries for each range. */
  static final int MOST_RANGES = 2048;

  /** Of all keys together, with {@link #BYTES_AROUND_KEY}. */
  private static final long MOST_BYTES = 16 << 20;

  private static final int BYTES_AROUND_KEY = 96;
  private static final int KEYS_PER_RANGE = 256;
  private static final int LEAST_KEYS = 8192;
  private static final int LEAST_KEYS_PER_PARTITION = 16;

  /** One partition's rows, and the keys that stand for them. It has none if they are too long. */
  private record Part(long rows, List<UnsafeRow> keys) implements Serializable {}

  /** In shares of all rows. */
  record Shares(double from, double to) {
    double size() {
      return to - from;
    }
  }

  /** How many keys a partition may hold. Few rows make few ranges, and so need few keys. */
  private record Quota(long least, long most, int rangeRows) implements Serializable {
    long after(long rows) {
      return Math.min(most, Math.max(least, 2 * KEYS_PER_RANGE * rows / rangeRows));
    }
  }

  private record Weighted(UnsafeRow key, double rows) {}

  private final List<UnsafeRow> keys;

  /** For each key, the rows that it and the keys before it stand for. */
  private final double[] rowsUpTo;

  private final long rows;

  private Sample(List<Part> parts, BaseOrdering ordering) {
    List<Weighted> all = new ArrayList<>();
    for (Part part : parts) {
      part.keys()
          .forEach(key -> all.add(new Weighted(key, 1.0 * part.rows() / part.keys().size())));
    }
    all.sort((left, right) -> ordering.compare(left.key(), right.key()));
    keys = all.stream().map(Weighted::key).toList();
    rowsUpTo = all.stream().mapToDouble(Weighted::rows).toArray();
    Arrays.parallelPrefix(rowsUpTo, Double::sum);
    rows = parts.stream().mapToLong(Part::rows).sum();
  }

  /**
   * Runs a job over rows of the form's input, for at most so many ranges of at least so many rows.
   */
  static Sample take(RDD<InternalRow> input, RowForm form, int ranges, int rangeRows) {
    int partitions = input.getNumPartitions();
    long wanted = Math.max(LEAST_KEYS, (long) KEYS_PER_RANGE * ranges);
    Quota quota =
        new Quota(
            Math.max(LEAST_KEYS_PER_PARTITION, LEAST_KEYS / Math.max(1, partitions)),
            Math.max(LEAST_KEYS_PER_PARTITION, wanted / Math.max(1, partitions)),
            rangeRows);
    long mostBytes = MOST_BYTES / Math.max(1, partitions);
    return new Sample(
        Jobs.run(
            input,
            0,
            partitions,
            Part.class,
            (index, rows) ->
                draw(
                    form.number(index, BatchSource.of(rows, BatchSchema.of(form.input()))),
                    form,
                    quota,
                    mostBytes,
                    index)),
        ordering(form, form.cutOrder().size()));
  }

  /** Compares two keys by their first fields. */
  static BaseOrdering ordering(RowForm form, int fields) {
    List<SortOrder> order = form.cutOrder();
    return RowOrdering.create(
        Scala.seq(
            IntStream.range(0, fields)
                .mapToObj(
                    field ->
                        new SortOrder(
                            new BoundReference(field, order.get(field).dataType(), true),
                            order.get(field).direction(),
                            order.get(field).nullOrdering(),
                            Scala.seqOf()))
                .toList()),
        Scala.seqOf());
  }

  long rows() {
    return rows;
  }

  /** The number of keys. */
  int size() {
    return keys.size();
  }

  /** The key that about this share of the rows lies before. There must be keys. */
  UnsafeRow at(double share) {
    int found = Arrays.binarySearch(rowsUpTo, share * rowsUpTo[keys.size() - 1]);
    return keys.get(Math.min(keys.size() - 1, found < 0 ? -found - 1 : found + 1));
  }

  /** Where the rows lie that are equal to this one, which need not have been sampled. */
  Shares sharesOf(UnsafeRow row, BaseOrdering ordering) {
    return new Shares(
        shareWhile(key -> ordering.compare(key, row) < 0),
        shareWhile(key -> ordering.compare(key, row) <= 0));
  }

  private double shareWhile(Predicate<UnsafeRow> isEarly) {
    int early =
        ~Collections.binarySearch(keys, keys.get(0), (key, unused) -> isEarly.test(key) ? -1 : 1);
    return early == 0 ? 0 : rowsUpTo[early - 1] / rowsUpTo[keys.size() - 1];
  }

  /**
   * Takes each row with one chance, and halves that and the keys whenever they are too many or too
   * large.
   */
  private static Part draw(BatchSource input, RowForm form, Quota quota, long mostBytes, int seed) {
    UnsafeProjection keyOf =
        UnsafeProjection.create(
            Scala.seq(form.cutOrder().stream().map(SortOrder::child).toList()), form.columns());
    BatchRow row = new BatchRow(form.schema());
    SplittableRandom random = new SplittableRandom(seed);
    List<UnsafeRow> keys = new ArrayList<>();
    double chance = 1;
    long rows = 0;
    long next = 0;
    long bytes = 0;
    for (ColumnBatch batch = input.nextBatch(); batch != null; batch = input.nextBatch()) {
      while (next < rows + batch.size()) {
        UnsafeRow drawn = keyOf.apply(row.at(batch, (int) (next - rows)));
        if (bytesOf(drawn) <= mostBytes) {
          keys.add(drawn.copy());
          bytes += bytesOf(drawn);
        }
        while (keys.size() > quota.after(next) || bytes > mostBytes) {
          keys.removeIf(key -> random.nextBoolean());
          bytes = keys.stream().mapToLong(Sample::bytesOf).sum();
          chance /= 2;
        }
        next += 1 + (long) (Math.log(1 - random.nextDouble()) / Math.log1p(-chance));
      }
      rows += batch.size();
    }
    return new Part(rows, keys);
  }

  private static long bytesOf(UnsafeRow key) {
    return (long) key.getSizeInBytes() + BYTES_AROUND_KEY;
  }
}
