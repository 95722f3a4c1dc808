package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.BatchedRows;
import dev.sash.column.ColumnBatch;
import dev.sash.over.batch.WindowMetrics;
import dev.sash.over.batch.WindowTask;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.Utils;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * One task of a spread window: it runs the ordinary operator, and leaves out the halo's rows.
 *
 * @param skipped the rows of the halo before the task's own
 */
record RangeTask(Seq<NamedExpression> results, long skipped, long own) implements Serializable {
  /** For a task that has whole keys. */
  static RangeTask all(Seq<NamedExpression> results) {
    return new RangeTask(results, 0, Long.MAX_VALUE);
  }

  /** What all tasks have in common. The input starts with the child's columns. */
  record Shared(
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      Seq<Attribute> input,
      Seq<Attribute> output,
      WindowMetrics metrics,
      SQLMetric outputRows)
      implements Serializable {}

  /** Runs each task on the partition with its index, and sends it nothing of the other tasks. */
  static RDD<InternalRow> run(List<RangeTask> tasks, RDD<InternalRow> sorted, Shared shared) {
    if (tasks.isEmpty()) {
      return sorted;
    }
    ClassTag<byte[]> bytes = ClassTag.apply(byte[].class);
    return sorted.zipPartitions(
        sorted
            .sparkContext()
            .parallelize(
                Scala.seq(tasks.stream().map(SerializationUtils::serialize).toList()),
                tasks.size(),
                bytes),
        false,
        (Function2<Iterator<InternalRow>, Iterator<byte[]>, Iterator<InternalRow>> & Serializable)
            (rows, task) -> read(task.next()).run(rows, shared),
        bytes,
        ClassTag.apply(InternalRow.class));
  }

  /** A call may be a class of the user's. */
  private static RangeTask read(byte[] bytes) {
    return Utils.deserialize(bytes, Utils.getContextOrSparkClassLoader());
  }

  private Iterator<InternalRow> run(Iterator<InternalRow> sorted, Shared shared) {
    WindowTask window =
        new WindowTask(
            results, shared.partitionSpec(), shared.orderSpec(), shared.input(), shared.metrics());
    BatchSchema schema = BatchSchema.of(shared.output());
    int childColumns = shared.output().size() - results.size();
    int[] kept =
        IntStream.concat(
                IntStream.range(0, childColumns),
                IntStream.range(shared.input().size(), shared.input().size() + results.size()))
            .toArray();
    BatchSource all = window.apply(0, BatchSource.of(sorted, BatchSchema.of(shared.input())));
    long[] seen = {0};
    return new BatchedRows(
        () -> {
          while (seen[0] - skipped < own) {
            ColumnBatch batch = all.nextBatch();
            if (batch == null) {
              break;
            }
            long first = seen[0] - skipped;
            seen[0] += batch.size();
            if (first + batch.size() > 0) {
              int from = (int) Math.max(0, -first);
              int to = from + (int) Math.min(batch.size() - from, own - Math.max(0, first));
              shared.outputRows().add(to - from);
              return batch.select(kept).slice(from, to, schema);
            }
          }
          return null;
        },
        schema);
  }
}
