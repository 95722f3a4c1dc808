package dev.sash.over.batch;

import dev.sash.column.BatchRow;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.memory.BatchBuffer;
import dev.sash.operator.Slots;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;

/** Adds held rows to the buffers of some aggregates. */
final class BufferUpdate {
  private final BatchBuffer.Cursor rows;
  private final BufferAndRow joined;
  private final AggregateDriver driver;
  private final Slots buffer;

  BufferUpdate(AggregateDriver driver, Slots buffer, FrameContext context) {
    rows = context.rows().cursor();
    joined = new BufferAndRow(buffer, rows.row());
    this.driver = driver;
    this.buffer = buffer;
  }

  void add(long position) {
    driver.update(buffer, rows.at(position), joined);
  }

  /** All of Spark shares JoinedRow's getters, so the JIT compiler cannot see through them. */
  @SuppressWarnings("serial") // It never leaves its task.
  private static final class BufferAndRow extends JoinedRow {
    private final Slots buffer;
    private final BatchRow row;
    private final int split;

    BufferAndRow(Slots buffer, BatchRow row) {
      super(buffer, row);
      this.buffer = buffer;
      this.row = row;
      this.split = buffer.numFields();
    }

    @Override
    public boolean isNullAt(int field) {
      return field < split ? buffer.isNullAt(field) : row.isNullAt(field - split);
    }

    @Override
    public int getInt(int field) {
      return field < split ? buffer.getInt(field) : row.getInt(field - split);
    }

    @Override
    public long getLong(int field) {
      return field < split ? buffer.getLong(field) : row.getLong(field - split);
    }

    @Override
    public double getDouble(int field) {
      return field < split ? buffer.getDouble(field) : row.getDouble(field - split);
    }
  }
}
