package dev.sash.exchange;

import dev.sash.memory.Reservation;
import dev.sash.memory.TaskPages;
import dev.sash.memory.column.BatchList;
import dev.sash.memory.column.BatchSchema;
import dev.sash.memory.column.BatchSource;
import dev.sash.memory.column.BatchedRows;
import dev.sash.memory.column.ColumnBatch;
import java.io.Serializable;
import java.util.Arrays;
import java.util.NoSuchElementException;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.AbstractIterator;
import scala.collection.immutable.Seq;

/**
 * The writing side of {@link SashExchangeExec}. It holds batches until each partition has a full
 * block or memory is short, and then packs them partition by partition. Rows keep their order.
 */
final class BlockPacker extends AbstractIterator<InternalRow> {
  /** The most that one task holds, whatever the number of partitions. */
  static final long MOST_BYTES = 32 << 20;

  /** A row's partition and its address, in arrays that double. */
  private static final int BYTES_PER_ROW = 3 * Integer.BYTES;

  record Metrics(SQLMetric rowBytes, SQLMetric rows) implements Serializable {}

  record Factory(Seq<Attribute> columns, RowPartitions.Rule rule, Metrics metrics)
      implements PartitionEvaluatorFactory<InternalRow, InternalRow> {
    @Override
    public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
      return (task, inputs) -> new BlockPacker(this, inputs.head(), task);
    }
  }

  private final TaskContext task = TaskContext.get();
  private final Reservation memory = new TaskPages(task).reservation();
  private final BatchSchema schema;
  private final BatchSource input;
  private final RowPartitions rowPartitions;
  private final BlockRecords blocks;
  private final Metrics metrics;

  /** Where each partition's rows end among the addresses. */
  private final int[] ends;

  private BatchList held;
  private int[] partitions = {};
  private int[] addresses = {};
  private int partition;
  private int packed;

  private BlockPacker(Factory factory, scala.collection.Iterator<InternalRow> rows, int index) {
    schema = BatchSchema.of(factory.columns());
    input = BatchSource.of(rows, schema);
    rowPartitions = new RowPartitions(factory.rule(), schema, index);
    blocks = new BlockRecords(schema);
    metrics = factory.metrics();
    ends = new int[factory.rule().count()];
    held = new BatchList(schema);
  }

  @Override
  public boolean hasNext() {
    if (packed == held.rows()) {
      fill();
      orderByPartition();
    }
    return packed < held.rows();
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    while (packed == ends[partition]) {
      partition++;
    }
    // Equal parts, so that a partition does not end in a block of a few rows.
    int left = ends[partition] - packed;
    int parts = (left - 1) / held.rowsToGather() + 1;
    ColumnBatch batch =
        left == held.rows() && held.count() == 1
            ? held.batch(0)
            : held.gather(addresses, packed, packed + (left - 1) / parts + 1);
    packed += batch.size();
    metrics.rowBytes().add(BatchedRows.rowBytes(batch, schema));
    metrics.rows().add(batch.size() - 1L);
    task.taskMetrics().shuffleWriteMetrics().incRecordsWritten(batch.size() - 1L);
    return blocks.pack(batch, partition);
  }

  private void fill() {
    held = new BatchList(schema);
    packed = 0;
    partition = 0;
    long wanted = (ends.length == 1 ? 1L : 3L * ends.length) * schema.mostRows() / 2;
    boolean hasRoom = true;
    while (hasRoom && held.rows() < wanted) {
      task.killTaskIfInterrupted();
      ColumnBatch batch = input.nextBatch();
      if (batch == null) {
        break;
      }
      if (partitions.length < held.rows() + batch.size()) {
        partitions = Arrays.copyOf(partitions, 2 * held.rows() + batch.size());
      }
      if (ends.length > 1) {
        rowPartitions.find(batch, partitions, held.rows());
      }
      held.add(batch);
      long bytes = held.bytes() + (long) held.rows() * BYTES_PER_ROW;
      hasRoom = memory.resize(bytes) && bytes < MOST_BYTES;
    }
    if (held.rows() == 0) {
      memory.resize(0);
    }
  }

  /** A stable counting sort. */
  private void orderByPartition() {
    Arrays.fill(ends, 0);
    for (int row = 0; row < held.rows(); row++) {
      ends[partitions[row]]++;
    }
    for (int each = 0, start = 0; each < ends.length; each++) {
      int size = ends[each];
      ends[each] = start;
      start += size;
    }
    if (addresses.length < held.rows()) {
      addresses = new int[held.rows()];
    }
    for (int number = 0, first = 0; number < held.count(); number++) {
      int size = held.batch(number).size();
      for (int row = 0; row < size; row++) {
        addresses[ends[partitions[first + row]]++] = BatchList.address(number, row);
      }
      first += size;
    }
  }
}
