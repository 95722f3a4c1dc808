package dev.sash.sort;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.RowIterator;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Merges runs into rows. Of equal rows, those of the earlier run come first. */
public final class SortedRows extends RowIterator {
  private final SortKeys keys;
  private final PriorityQueue<Cursor> waiting = new PriorityQueue<>(this::compare);
  private final UnsafeRow row;
  private @Nullable Cursor current;

  SortedRows(List<Run> runs, SortKeys keys, int fields) {
    this.keys = keys;
    this.row = new UnsafeRow(fields);
    for (int i = 0; i < runs.size(); i++) {
      Cursor cursor = new Cursor(runs.get(i), i);
      if (cursor.readBlock()) {
        waiting.add(cursor);
      }
    }
  }

  @Override
  public boolean advanceNext() {
    Cursor next = current;
    if (next == null || !next.advance()) {
      next = waiting.poll();
      current = next;
      if (next == null) {
        return false;
      }
    } else if (!waiting.isEmpty() && compare(waiting.element(), next) < 0) {
      Cursor overtaken = next;
      next = waiting.remove();
      current = next;
      waiting.add(overtaken);
    }
    SortRecords.pointAtRow(row, next.block.bytes(), next.record);
    return true;
  }

  @Override
  public UnsafeRow getRow() {
    return row;
  }

  private int compare(Cursor left, Cursor right) {
    int order = keys.compare(left.block.bytes(), left.record, right.block.bytes(), right.record);
    return order != 0 ? order : Integer.compare(left.runNumber, right.runNumber);
  }

  private static final class Cursor {
    private final Run run;
    private final int runNumber;
    private final Block block = new Block();
    private long record;

    Cursor(Run run, int runNumber) {
      this.run = run;
      this.runNumber = runNumber;
    }

    boolean advance() {
      record += SortRecords.sizeAt(block.bytes(), record);
      return record - Platform.BYTE_ARRAY_OFFSET < block.size() || readBlock();
    }

    boolean readBlock() {
      try {
        run.read(block);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      record = Platform.BYTE_ARRAY_OFFSET;
      return block.size() > 0;
    }
  }
}
