package dev.sash.over.top;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.KeyColumns;
import dev.sash.memory.TaskPages;
import dev.sash.operator.Batches;
import dev.sash.operator.sort.BatchSorter;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.immutable.Seq;

/** What a task needs to run {@code SashTop}. */
record TopTask(
    TopRule rule,
    SashTopExec.Side side,
    Seq<Expression> partitionSpec,
    Seq<SortOrder> orderSpec,
    Seq<Attribute> input,
    Seq<Attribute> output,
    SQLMetric outputRows,
    SQLMetric peakMemory,
    SQLMetric spillSize)
    implements Batches.Step {

  @Override
  public BatchSource apply(int partition, BatchSource rows) {
    TopColumns columns = new TopColumns(partitionSpec, orderSpec, input);
    TaskPages memory = new TaskPages(TaskContext.get());
    memory.onClose(
        () -> {
          peakMemory.add(memory.peakBytes());
          spillSize.add(memory.spilledBytes());
        });

    Shortlists lists = new Shortlists(rows, side, rule, columns, memory);
    BatchSource best =
        switch (side) {
          case PARTIAL -> lists.then(rows);
          case FINAL -> ranked(lists, rows, memory);
          case SORTED -> sorted(lists.then(rows), memory);
        };
    return () -> {
      ColumnBatch batch = best.nextBatch();
      if (batch == null) {
        memory.close();
        return null;
      }
      outputRows.add(batch.size());
      return shown(batch);
    };
  }

  /** The rank is the last column. Where the best rows outgrow memory, it comes from a sort. */
  private BatchSource ranked(Shortlists lists, BatchSource rows, TaskPages memory) {
    BatchSource best = BatchSource.once(lists.nextBatch()).then(lists);
    return lists.gaveUp() ? sorted(best.then(rows), memory) : best;
  }

  /** Ranks by a sort. The batches start with the input's columns, and may have more. */
  private BatchSource sorted(BatchSource rows, TaskPages memory) {
    List<SortOrder> orders = Scala.list(Columns.sortOf(partitionSpec, orderSpec));
    KeyColumns keys = new KeyColumns(orders.stream().map(SortOrder::child).toList(), input);
    BiFunction<Integer, Integer, BatchOrdering> by =
        (from, to) ->
            new BatchOrdering(
                orders.subList(from, to),
                Arrays.copyOfRange(keys.ordinals(), from, to),
                keys.schema());
    BatchSorter sorter = new BatchSorter(memory, keys.schema(), () -> by.apply(0, orders.size()));
    int[] given = IntStream.range(0, input.size()).toArray();
    rows.forEach(batch -> sorter.add(keys.addTo(batch.select(given))));
    int split = partitionSpec.size();
    return new RankFilter(
        sorter.sorted(), rule, by.apply(0, split), by.apply(split, orders.size()), keys.schema());
  }

  /** The input's columns, and the rank, which is the batch's last column, as often as is wanted. */
  private ColumnBatch shown(ColumnBatch batch) {
    return batch.select(
        IntStream.range(0, output.size())
            .map(column -> column < input.size() ? column : batch.width() - 1)
            .toArray());
  }
}
