package dev.sash.pattern.plan;

import dev.sash.catalyst.Scala;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.memory.TaskPages;
import dev.sash.operator.Batches;
import dev.sash.pattern.engine.Memory;
import dev.sash.pattern.engine.Program;
import dev.sash.pattern.engine.Search;
import dev.sash.pattern.match.Automaton;
import dev.sash.sliding.MemoryBudget;
import dev.sash.sliding.Pages;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** What a task needs to run {@code SashPattern}. */
record PatternTask(
    Program program,
    Seq<Expression> partitionSpec,
    Seq<Attribute> output,
    SQLMetric outputRows,
    SQLMetric matches,
    SQLMetric peakMemory,
    SQLMetric spillSize)
    implements Batches.Step {

  @Override
  public BatchSource apply(int partition, BatchSource sorted) {
    return BatchSource.of(Scala.untilNull(new Run(this, sorted)::next), BatchSchema.of(output));
  }

  /** Searches one partition after another. */
  private static final class Run implements Memory {
    private final PatternTask task;
    private final TaskPages pages = new TaskPages(TaskContext.get());
    private final TableRows rows;
    private final Search search;
    private boolean searching;
    private boolean closed;

    Run(PatternTask task, BatchSource sorted) {
      this.task = task;
      Automaton automaton = task.program.clause().automaton();
      rows =
          new TableRows(
              sorted,
              task.partitionSpec,
              task.program.input(),
              task.program.lookBack(automaton),
              pages);
      search = new Search(task.program, automaton, rows, this);
      TaskContext.get().addTaskCompletionListener((TaskCompletionListener) ended -> close());
    }

    @Override
    public Pages pages() {
      return pages;
    }

    @Override
    public MemoryBudget budget(String owner) {
      return pages.budget(() -> owner);
    }

    @Nullable InternalRow next() {
      while (searching || startPartition()) {
        InternalRow row = search.next();
        if (row != null) {
          task.outputRows.add(1);
          return row;
        }
        task.matches.add(search.progress().matches());
        searching = false;
      }
      close();
      return null;
    }

    private boolean startPartition() {
      searching = rows.nextPartition();
      if (searching) {
        search.start(rows.firstRow(), new Search.Progress(rows.firstRow(), 0, 0));
      }
      return searching;
    }

    private void close() {
      if (!closed) {
        closed = true;
        task.peakMemory.add(pages.peakBytes());
        task.spillSize.add(pages.spilledBytes());
        pages.close();
      }
    }
  }
}
