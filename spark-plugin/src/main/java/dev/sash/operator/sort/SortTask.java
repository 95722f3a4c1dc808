package dev.sash.operator.sort;

import dev.sash.catalyst.Scala;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.KeyColumns;
import dev.sash.memory.TaskPages;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.immutable.Seq;

/** What a task needs to run {@code SashSort}. */
record SortTask(
    Seq<SortOrder> sortOrder,
    Seq<Attribute> columns,
    SQLMetric sortTime,
    SQLMetric peakMemory,
    SQLMetric spillSize) {

  /** Reads the whole input at once. */
  BatchSource run(BatchSource rows, TaskPages memory) {
    List<SortOrder> orders = Scala.list(sortOrder);
    KeyColumns keys = new KeyColumns(orders.stream().map(SortOrder::child).toList(), columns);
    BatchSorter sorter =
        new BatchSorter(
            memory, keys.schema(), () -> new BatchOrdering(orders, keys.ordinals(), keys.schema()));
    memory.onClose(
        () -> {
          sortTime.add(TimeUnit.NANOSECONDS.toMillis(sorter.sortNanos()));
          peakMemory.add(memory.peakBytes());
          spillSize.add(memory.spilledBytes());
        });
    rows.map(keys::addTo).forEach(sorter::add);
    BatchSource sorted = sorter.sorted();
    return () -> {
      ColumnBatch batch = sorted.nextBatch();
      if (batch == null) {
        memory.close();
        return null;
      }
      return keys.removeFrom(batch);
    };
  }
}
