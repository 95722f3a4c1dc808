package dev.sash.over.spread.carry;

import dev.sash.aggregate.AggregateDriver;
import dev.sash.aggregate.FilteredAggregate;
import dev.sash.memory.column.BatchOrdering;
import dev.sash.memory.column.BatchRow;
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

  /** The rows must be sorted if groups are counted, or if an aggregate heeds their order. */
  public Summary summarize(BatchSource segment) {
    AggregateDriver driver = new AggregateDriver(aggregates, form.columns());
    InternalRow buffer = driver.newBuffer();
    BatchRow row = new BatchRow(form.schema());
    KeyBatches peers = countsGroups ? form.peerKeys() : null;
    ColumnBatch lastKeys = null;
    boolean sound = true;
    long rows = 0;
    long groups = 0;
    long fingerprint = 0;
    for (ColumnBatch batch = segment.nextBatch(); batch != null; batch = segment.nextBatch()) {
      rows += batch.size();
      fingerprint += form.fingerprint(batch);
      sound = sound && (aggregates.isEmpty() || add(driver, buffer, row, batch));
      if (peers != null) {
        ColumnBatch keys = peers.of(batch);
        groups += newGroups(peers.ordering(), lastKeys, keys);
        lastKeys = keys;
      }
    }
    UnsafeRow stored = driver.store(buffer).copy();
    sound &= stored.getSizeInBytes() <= MAX_STORED_BYTES;
    return new Summary(rows, groups, fingerprint, sound ? stored : null);
  }

  private static boolean add(
      AggregateDriver driver, InternalRow buffer, BatchRow row, ColumnBatch batch) {
    return Jobs.unlessItFails(
            () -> {
              for (int index = 0; index < batch.size(); index++) {
                driver.update(buffer, row.at(batch, index));
              }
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
