package dev.sash.operator;

import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.BatchedRows;
import java.io.Serializable;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Runs an operator that works on batches, and keeps the contract of {@link GivesBatches}. */
public final class Batches {
  private Batches() {}

  /** What a task makes of one partition. */
  public interface Step extends Serializable {
    BatchSource apply(int partition, BatchSource rows);
  }

  /** The step is given batches of the input's columns, and gives batches of the output's. */
  public static RDD<InternalRow> map(
      RDD<InternalRow> rows, Seq<Attribute> input, Seq<Attribute> output, Step step) {
    return rows.mapPartitionsWithEvaluator(
        new Task(input, output, step), ClassTag.apply(InternalRow.class));
  }

  private record Task(Seq<Attribute> input, Seq<Attribute> output, Step step)
      implements PartitionEvaluatorFactory<InternalRow, InternalRow> {
    @Override
    public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
      return (partition, inputs) ->
          new BatchedRows(
              step.apply(partition, BatchSource.of(inputs.head(), BatchSchema.of(input))),
              BatchSchema.of(output));
    }
  }
}
