package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.BatchedRows;
import dev.sash.column.KeyColumns;
import dev.sash.over.batch.WindowMetrics;
import dev.sash.over.batch.WindowTask;
import dev.sash.over.call.Call;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.util.Utils;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * The work on one range of a spread window: it runs the ordinary operator for each step, and leaves
 * out the rows that only served as that step's halo.
 *
 * @param given the sorted rows that the first step needs
 */
record RangeTask(Stretch given, List<Step> steps) implements Serializable {
  /** Columns that a window adds, or else a projection, and the rows that go on from there. */
  record Step(Seq<NamedExpression> results, boolean isWindow, Stretch kept)
      implements Serializable {}

  /** What all tasks have in common. The sorted rows start with the input's columns. */
  record Shared(
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      Seq<Attribute> sorted,
      Seq<Attribute> input,
      WindowMetrics metrics)
      implements Serializable {}

  /** For a task that has whole keys. */
  static RangeTask all(Seq<Seq<NamedExpression>> steps) {
    return new RangeTask(
        Stretch.ALL,
        Scala.list(steps).stream()
            .map(step -> new Step(step, !Call.in(Scala.list(step)).isEmpty(), Stretch.ALL))
            .toList());
  }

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
    Seq<Attribute> columns = shared.input();
    int[] inputs = IntStream.range(0, columns.size()).toArray();
    Stretch.Reader read =
        new Stretch.Reader(
            BatchSource.of(sorted, BatchSchema.of(shared.sorted()))
                .map(batch -> batch.select(inputs)),
            BatchSchema.of(columns));
    BatchSource rows = read.next(given);
    List<BatchSource> started = new ArrayList<>();
    for (Step step : steps) {
      BatchSource results =
          step.isWindow()
              ? new WindowTask(
                      step.results(),
                      shared.partitionSpec(),
                      shared.orderSpec(),
                      columns,
                      shared.metrics())
                  .apply(0, rows)
              : withValues(rows, columns, step.results());
      started.add(results);
      columns =
          Columns.concat(
              Scala.list(columns),
              Scala.list(Scala.mapped(step.results(), NamedExpression::toAttribute)));
      rows = new Stretch.Reader(results, BatchSchema.of(columns)).next(step.kept());
    }
    // Spark's task may go on to another range.
    BatchSource end =
        () -> {
          started.forEach(BatchSource::abandon);
          read.finish();
          return null;
        };
    return new BatchedRows(rows.then(end), BatchSchema.of(columns));
  }

  private static BatchSource withValues(
      BatchSource rows, Seq<Attribute> columns, Seq<NamedExpression> values) {
    KeyColumns all =
        new KeyColumns(
            Scala.list(
                Columns.<Expression>concat(
                    Scala.list(columns), Scala.list(Scala.mapped(values, Columns::value)))),
            columns);
    int[] ordinals = all.ordinals();
    return rows.map(batch -> all.addTo(batch).select(ordinals));
  }
}
