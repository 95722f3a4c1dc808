package dev.sash.operator.exchange;

import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.BatchedRows;
import dev.sash.column.ColumnBatch;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.immutable.Seq;

/** The reading side of {@link SashExchangeExec}. */
record UnpackBlocks(Seq<Attribute> columns, SQLMetric rowsRead)
    implements PartitionEvaluatorFactory<InternalRow, InternalRow> {

  @Override
  public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
    return (partition, inputs) -> {
      BatchSchema schema = BatchSchema.of(columns);
      BlockRecords blocks = new BlockRecords(schema);
      var records = inputs.head();
      var shuffleMetrics = TaskContext.get().taskMetrics().createTempShuffleReadMetrics();
      BatchSource unpacked =
          () -> {
            if (!records.hasNext()) {
              return null;
            }
            ColumnBatch batch = blocks.unpack((UnsafeRow) records.next());
            rowsRead.add(batch.size() - 1L);
            shuffleMetrics.incRecordsRead(batch.size() - 1L);
            return batch;
          };
      return new BatchedRows(new JoinedBlocks(unpacked, schema), schema);
    };
  }
}
