package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.BatchedRows;
import dev.sash.column.ColumnBatch;
import dev.sash.operator.Jobs;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.Partition;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.util.Utils;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Has each task read some partitions in their order. Spark's coalescer orders them by host. */
record InOrder() implements PartitionCoalescer, Serializable {
  private interface Work<T> extends Serializable {
    T on(int partition, Iterator<InternalRow> rows);
  }

  /** The same batches in at most so many partitions, and in one if that is all there may be. */
  static RDD<InternalRow> gather(RDD<InternalRow> rows, Seq<Attribute> columns, int tasks) {
    if (tasks == 1 ? rows.getNumPartitions() == 1 : rows.getNumPartitions() <= tasks) {
      return rows;
    }
    PartitionEvaluatorFactory<BatchSource, InternalRow> joined =
        () -> (task, parts) -> new BatchedRows(joined(parts.head()), BatchSchema.of(columns));
    return grouped(
            rows,
            tasks,
            BatchSource.class,
            (partition, part) -> BatchSource.of(part, BatchSchema.of(columns)))
        .mapPartitionsWithEvaluator(joined, ClassTag.apply(InternalRow.class));
  }

  /** As {@link Jobs#run} on all partitions, in at most so many tasks. */
  static <T extends Serializable> List<T> collect(
      RDD<InternalRow> rows, int tasks, Class<T> type, Jobs.Task<T> work) {
    if (rows.getNumPartitions() <= tasks) {
      return Jobs.run(rows, 0, rows.getNumPartitions(), type, work);
    }
    RDD<byte[]> results =
        grouped(
            rows,
            tasks,
            byte[].class,
            (partition, part) -> SerializationUtils.serialize(work.run(partition, part)));
    return Arrays.stream((byte[][]) results.collect())
        .map(bytes -> type.cast(Utils.deserialize(bytes, InOrder.class.getClassLoader())))
        .toList();
  }

  @Override
  public PartitionGroup[] coalesce(int tasks, RDD<?> rows) {
    Partition[] partitions = rows.partitions();
    PartitionGroup[] groups = new PartitionGroup[tasks];
    Arrays.setAll(groups, any -> new PartitionGroup(Option.empty()));
    for (int index = 0; index < partitions.length; index++) {
      groups[(int) ((long) index * tasks / partitions.length)]
          .partitions()
          .$plus$eq(partitions[index]);
    }
    return groups;
  }

  /** One element for each partition, which is made only when its task comes to it. */
  private static <T> RDD<T> grouped(RDD<InternalRow> rows, int tasks, Class<T> type, Work<T> work) {
    PartitionEvaluatorFactory<InternalRow, T> each =
        () ->
            (partition, inputs) ->
                Scala.<T>seq(List.of(work.on(partition, inputs.head()))).iterator();
    return rows.mapPartitionsWithEvaluator(each, ClassTag.<T>apply(type))
        .coalesce(tasks, false, Option.apply(new InOrder()), null);
  }

  private static BatchSource joined(Iterator<BatchSource> parts) {
    BatchSource[] part = {() -> null};
    return () -> {
      ColumnBatch batch = part[0].nextBatch();
      while (batch == null && parts.hasNext()) {
        part[0] = parts.next();
        batch = part[0].nextBatch();
      }
      return batch;
    };
  }
}
