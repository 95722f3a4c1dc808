package dev.sash.over.spread;

import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.BatchAggregation;
import dev.sash.function.aggregate.FilteredAggregate;
import dev.sash.operator.Jobs;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Makes the {@link Summary} of a segment, in a task.
 *
 * @param columns those of the form, or those that a later step is given
 */
record Summarizer(
    RowForm form,
    Seq<Attribute> columns,
    List<FilteredAggregate> aggregates,
    boolean countsGroups,
    boolean seeksLooseTies)
    implements Serializable {
  private static final int MAX_STORED_BYTES = 64 << 10;

  /** The most that the buffers of all segments take on the driver. */
  private static final int MAX_JOB_BYTES = 16 << 20;

  private static final int[] ONE_GROUP = new int[ColumnBatch.MOST_ROWS];

  /** The rows must be sorted if {@link SpreadCalls#sortedSummaries} says so. */
  public Summary summarize(BatchSource segment, int segments) {
    AggregateDriver driver = new AggregateDriver(aggregates, columns);
    List<InternalRow> buffer = List.of(driver.newBuffer());
    BatchAggregation aggregation = new BatchAggregation(aggregates, columns);
    Groups peers = new Groups(countsGroups ? new KeyBatches(form.order(), columns) : null);
    Groups places = new Groups(seeksLooseTies ? form.placeKeys() : null);
    boolean isShuffled = columns.contains(form.tie());
    boolean sound = true;
    long rows = 0;
    long fingerprint = 0;
    for (ColumnBatch batch = segment.nextBatch(); batch != null; batch = segment.nextBatch()) {
      rows += batch.size();
      fingerprint += isShuffled ? form.fingerprint(batch) : 0;
      sound = sound && add(aggregation, batch, buffer);
      peers.add(batch);
      places.add(batch);
    }
    aggregation.finish(buffer);
    UnsafeRow stored = driver.store(buffer.get(0)).copy();
    sound &= stored.getSizeInBytes() <= Math.min(MAX_STORED_BYTES, MAX_JOB_BYTES / segments);
    return new Summary(
        rows,
        peers.count,
        seeksLooseTies && places.count < rows,
        fingerprint,
        sound ? stored : null);
  }

  private static boolean add(
      BatchAggregation aggregation, ColumnBatch batch, List<InternalRow> buffer) {
    return Jobs.unlessItFails(
            () -> {
              aggregation.add(batch, ONE_GROUP, buffer);
              return buffer;
            })
        .isPresent();
  }

  /** Counts the runs of rows with equal keys, if it is given keys. */
  private static final class Groups {
    private final @Nullable KeyBatches keys;
    private @Nullable ColumnBatch before;
    private long count;

    Groups(@Nullable KeyBatches keys) {
      this.keys = keys;
    }

    void add(ColumnBatch batch) {
      if (keys == null) {
        return;
      }
      ColumnBatch found = keys.of(batch);
      BatchOrdering ordering = keys.ordering();
      count += before == null || ordering.compare(before, before.size() - 1, found, 0) != 0 ? 1 : 0;
      for (int row = 1; row < found.size(); row++) {
        count += ordering.compare(found, row - 1, found, row) == 0 ? 0 : 1;
      }
      before = found;
    }
  }
}
