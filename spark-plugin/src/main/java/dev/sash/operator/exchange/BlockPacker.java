package dev.sash.operator.exchange;

import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.BatchedRows;
import dev.sash.column.ColumnBatch;
import dev.sash.memory.Rounds;
import dev.sash.memory.TaskPages;
import java.io.Serializable;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** The writing side of {@link SashExchangeExec}: it makes a record of each block. */
final class BlockPacker extends AbstractIterator<InternalRow> {
  record Metrics(SQLMetric rowBytes, SQLMetric rows) implements Serializable {}

  record Factory(Seq<Attribute> columns, RowPartitions.Rule rule, Metrics metrics)
      implements PartitionEvaluatorFactory<InternalRow, InternalRow> {
    @Override
    public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
      return (task, inputs) -> new BlockPacker(this, inputs.head(), task);
    }
  }

  private final TaskContext task = TaskContext.get();
  private final BatchSchema schema;
  private final int[] rowColumns;
  private final BatchSource blocks;
  private final BlockRecords records;
  private final Metrics metrics;
  private @Nullable ColumnBatch next;

  private BlockPacker(Factory factory, Iterator<InternalRow> rows, int index) {
    BatchSchema input = BatchSchema.of(factory.columns());
    RowPartitions partitions = new RowPartitions(factory.rule(), input, index);
    schema = input;
    rowColumns = IntStream.range(0, input.width()).toArray();
    blocks =
        new Rounds(
            BatchSource.of(rows, input),
            () -> new PartitionedRows(input, partitions, factory.rule().count()),
            input.plus(DataTypes.IntegerType),
            new TaskPages(task));
    records = new BlockRecords(input);
    metrics = factory.metrics();
  }

  @Override
  public boolean hasNext() {
    if (next == null) {
      next = blocks.nextBatch();
    }
    return next != null;
  }

  @Override
  public InternalRow next() {
    ColumnBatch block = hasNext() ? next : null;
    if (block == null) {
      throw new NoSuchElementException();
    }
    next = null;
    ColumnBatch batch = block.select(rowColumns);
    metrics.rowBytes().add(BatchedRows.rowBytes(batch, schema));
    metrics.rows().add(batch.size() - 1L);
    task.taskMetrics().shuffleWriteMetrics().incRecordsWritten(batch.size() - 1L);
    return records.pack(batch, (int) block.column(schema.width()).words[0]);
  }
}
