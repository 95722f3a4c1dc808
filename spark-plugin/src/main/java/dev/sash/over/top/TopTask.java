package dev.sash.over.top;

import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.memory.TaskPages;
import dev.sash.operator.Batches;
import dev.sash.operator.sort.BatchSorter;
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
        side == SashTopExec.Side.PARTIAL ? lists.then(rows) : ranked(lists, rows, columns, memory);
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
  private BatchSource ranked(
      Shortlists lists, BatchSource rows, TopColumns columns, TaskPages memory) {
    BatchSource best = BatchSource.once(lists.nextBatch()).then(lists);
    if (!lists.gaveUp()) {
      return best;
    }
    BatchSorter sorter = new BatchSorter(memory, columns.schema, columns::byKeyAndOrder);
    int[] unnumbered = IntStream.range(0, columns.schema.width()).toArray();
    best.forEach(batch -> sorter.add(batch.select(unnumbered)));
    rows.map(columns.columns::addTo).forEach(sorter::add);
    return new RankFilter(
        sorter.sorted(), rule, columns.byKey(), columns.byOrder(), columns.schema);
  }

  /** The input's columns, and the rank, which is the batch's last column, as often as is wanted. */
  private ColumnBatch shown(ColumnBatch batch) {
    return batch.select(
        IntStream.range(0, output.size())
            .map(column -> column < input.size() ? column : batch.width() - 1)
            .toArray());
  }
}
