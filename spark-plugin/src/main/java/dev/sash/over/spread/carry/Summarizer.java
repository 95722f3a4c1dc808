package dev.sash.over.spread.carry;

import dev.sash.aggregate.AggregateDriver;
import dev.sash.aggregate.BatchAggregation;
import dev.sash.aggregate.FilteredAggregate;
import dev.sash.memory.column.BatchOrdering;
import dev.sash.memory.column.BatchSource;
import dev.sash.memory.column.ColumnBatch;
import dev.sash.over.plan.Jobs;
import dev.sash.over.spread.cut.KeyBatches;
import dev.sash.over.spread.cut.RowForm;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Summary} of a segment, in a task. */
public record Summarizer(RowForm form, List<FilteredAggregate> aggregates, boolean countsGroups)
    implements Serializable {
  private static final int MAX_STORED_BYTES = 64 << 10;
  private static final int[] ONE_GROUP = new int[ColumnBatch.MOST_ROWS];

  /** The rows must be sorted if groups are counted, or if an aggregate heeds their order. */
  public Summary summarize(BatchSource segment) {
    AggregateDriver driver = new AggregateDriver(aggregates, form.columns());
    List<InternalRow> buffer = List.of(driver.newBuffer());
    BatchAggregation aggregation = new BatchAggregation(aggregates, form.columns());
    KeyBatches peers = countsGroups ? form.peerKeys() : null;
    ColumnBatch lastKeys = null;
    boolean sound = true;
    long rows = 0;
    long groups = 0;
    long fingerprint = 0;
    for (ColumnBatch batch = segment.nextBatch(); batch != null; batch = segment.nextBatch()) {
      rows += batch.size();
      fingerprint += form.fingerprint(batch);
      sound = sound && add(aggregation, batch, buffer);
      if (peers != null) {
        ColumnBatch keys = peers.of(batch);
        groups += newGroups(peers.ordering(), lastKeys, keys);
        lastKeys = keys;
      }
    }
    aggregation.finish(buffer);
    UnsafeRow stored = driver.store(buffer.get(0)).copy();
    sound &= stored.getSizeInBytes() <= MAX_STORED_BYTES;
    return new Summary(rows, groups, fingerprint, sound ? stored : null);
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

  private static int newGroups(
      BatchOrdering ordering, @Nullable ColumnBatch before, ColumnBatch keys) {
    int groups =
        before == null || ordering.compare(before, before.size() - 1, keys, 0) != 0 ? 1 : 0;
    for (int row = 1; row < keys.size(); row++) {
      groups += ordering.compare(keys, row - 1, keys, row) == 0 ? 0 : 1;
    }
    return groups;
  }
}
