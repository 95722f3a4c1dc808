package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import dev.sash.function.aggregate.AggregateDriver;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Reads slices, one series after another. A slice comes once from each task that had rows of it,
 * and is merged here.
 */
final class SortedSlices {
  private final Iterator<InternalRow> rows;
  private final UnsafeProjection seriesOf;
  private final UnsafeProjection buffersOf;
  private final int startColumn;
  private final AggregateDriver driver;
  private final InternalRow parts;
  private @Nullable InternalRow next;
  private UnsafeRow series = new UnsafeRow(0);
  private boolean inSeries;
  private long start;

  SortedSlices(
      Combination combination,
      AggregateDriver driver,
      Seq<Attribute> columns,
      Iterator<InternalRow> rows) {
    this.rows = rows;
    this.seriesOf = projection(combination.series(), columns);
    this.buffersOf = projection(combination.buffers(), columns);
    this.startColumn = combination.sliceColumn(columns);
    this.driver = driver;
    this.parts = driver.newBuffer();
    this.next = rows.hasNext() ? rows.next() : null;
  }

  static UnsafeProjection projection(List<Attribute> wanted, Seq<Attribute> columns) {
    return UnsafeProjection.create(Scala.seq(wanted), columns);
  }

  /** Moves on, once the series has no more slices. False if there is no other. */
  boolean nextSeries() {
    if (next != null) {
      series = seriesOf.apply(next).copy();
      start = next.getLong(startColumn);
      inSeries = true;
    }
    return inSeries;
  }

  UnsafeRow series() {
    return series;
  }

  boolean hasSlice() {
    return inSeries;
  }

  /** Of the slice that {@link #take} will give. */
  long start() {
    return start;
  }

  /** The next slice's buffers, valid until the next call. */
  UnsafeRow take() {
    long taken = start;
    UnsafeRow buffers = buffersOf.apply(next);
    advance();
    if (!inSeries || start != taken) {
      return buffers;
    }
    driver.restore(parts, buffers);
    while (inSeries && start == taken) {
      driver.merge(parts, buffersOf.apply(next));
      advance();
    }
    return driver.store(parts);
  }

  void skip() {
    long skipped = start;
    while (inSeries && start == skipped) {
      advance();
    }
  }

  private void advance() {
    InternalRow row = rows.hasNext() ? rows.next() : null;
    next = row;
    inSeries = false;
    if (row != null) {
      inSeries = seriesOf.apply(row).equals(series);
      start = row.getLong(startColumn);
    }
  }
}
