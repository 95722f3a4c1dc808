package dev.sash.pattern.plan;

import dev.sash.catalyst.error.Errors;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.memory.BatchBuffer;
import dev.sash.memory.TaskPages;
import dev.sash.operator.Partitions;
import dev.sash.pattern.engine.PartitionRows;
import dev.sash.pattern.match.Presence;
import java.io.Reader;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A task's sorted rows, read as far as the search looks and held, or spilled, until it has passed.
 */
final class TableRows implements PartitionRows {
  /** The search goes at least so far between two releases. */
  private static final int RELEASE_STEP = 1024;

  private final BatchSource input;
  private final TaskPages pages;
  private final BatchBuffer rows;
  private final Partitions partitions;
  private final int lookBack;
  private long partition = -1;
  private long firstRow;

  /** The end of the partition's rows that have been read. */
  private long end;

  private long released;

  /** A search that only tries rows out passes over failures, and must meet this one again. */
  private @Nullable Exception failure;

  TableRows(
      BatchSource input,
      Seq<Expression> partitionSpec,
      Seq<Attribute> columns,
      int lookBack,
      TaskPages pages) {
    this.input = input;
    this.pages = pages;
    this.lookBack = lookBack;
    rows =
        new BatchBuffer(
            pages, BatchSchema.of(columns), SQLConf.get().windowExecBufferSpillThreshold());
    partitions = new Partitions(rows, partitionSpec, columns);
  }

  /** The search must have come to the end of the last. False if there is no more. */
  boolean nextPartition() {
    if (partition < 0) {
      readBatch();
    }
    if (partition + 1 >= partitions.count()) {
      return false;
    }
    firstRow = partitions.start(++partition);
    end = partitions.end(partition);
    return true;
  }

  long firstRow() {
    return firstRow;
  }

  @Override
  public Presence presence(long position) {
    while (position >= end) {
      if (partitions.isComplete(partition)) {
        return Presence.ABSENT;
      }
      readBatch();
      end = partitions.end(partition);
    }
    return Presence.PRESENT;
  }

  @Override
  public Reader reader() {
    return rows.cursor()::at;
  }

  @Override
  public long horizon() {
    return Long.MAX_VALUE;
  }

  @Override
  public void advanceTo(long position) {
    if (position - released >= RELEASE_STEP) {
      released = position;
      pages.checkForKill();
      // The last row stays, to be compared with the next one's key.
      rows.releaseBefore(Math.min(position - 1, Math.max(firstRow, position - lookBack)));
      partitions.releaseBefore(firstRow);
      pages.returnSurplus();
    }
  }

  private void readBatch() {
    if (failure != null) {
      throw Errors.unchecked(failure);
    }
    try {
      ColumnBatch batch = input.nextBatch();
      if (batch == null) {
        partitions.finish();
      } else {
        rows.add(batch);
        partitions.scan();
      }
    } catch (Exception cause) {
      failure = cause;
      throw Errors.unchecked(cause);
    }
  }
}
