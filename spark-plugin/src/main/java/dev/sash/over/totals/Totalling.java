package dev.sash.over.totals;

import dev.sash.catalyst.Scala;
import dev.sash.function.aggregate.FilteredAggregate;
import dev.sash.function.aggregate.GroupingKeys;
import dev.sash.function.aggregate.Magnitude;
import dev.sash.operator.Jobs;
import dev.sash.over.call.Call;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * The aggregation that finds a window's totals.
 *
 * @param columns the columns of the input that it reads
 * @param keys equal byte for byte where the window's keys are equal
 * @param aggregates one for each call, then one for each magnitude
 */
record Totalling(
    Seq<Attribute> columns,
    Seq<Expression> keys,
    List<FilteredAggregate> aggregates,
    List<Magnitude> magnitudes,
    int maxKeys)
    implements Serializable {

  private static final long MAX_TABLE_BYTES = 2 << 20;

  /** The most that the tasks of one job send to the driver. */
  private static final long MAX_JOB_BYTES = 64 << 20;

  private static final int MAX_JOB_TASKS = 1024;

  static Totalling of(Window window, int maxKeys) {
    List<Call> calls = Call.in(Scala.list(window.windowExpressions()));
    List<Magnitude> magnitudes =
        calls.stream().flatMap(call -> Magnitude.of(call.function()).stream()).toList();
    Stream<FilteredAggregate> called = calls.stream().map(Call::aggregate);
    // Not the window's references: they lack a key that decorrelation has added to its results.
    Predicate<Attribute> isRead =
        column -> window.expressions().exists(each -> each.references().contains(column));
    return new Totalling(
        Scala.seq(Scala.list(window.child().output()).stream().filter(isRead).toList()),
        Scala.mapped(window.partitionSpec(), GroupingKeys::of),
        Stream.concat(called, magnitudes.stream().map(Magnitude::sum)).toList(),
        magnitudes,
        maxKeys);
  }

  /**
   * Each key's results, or nothing if the window should find them itself. A few partitions are read
   * first, so that little is lost where the keys are many. They are merged in order, so FIRST and
   * its like see the rows in the order of the input.
   */
  Optional<Map<UnsafeRow, UnsafeRow>> run(RDD<InternalRow> input) {
    KeyBuffers totals = new KeyBuffers(this, MAX_TABLE_BYTES);
    int cores = input.sparkContext().defaultParallelism();
    int tasks = cores;
    for (int first = 0; first < input.getNumPartitions(); ) {
      int end = Math.min(first + tasks, input.getNumPartitions());
      long maxBytes = Math.min(MAX_TABLE_BYTES, MAX_JOB_BYTES / (end - first));
      for (Partial partial :
          Jobs.run(input, first, end, Partial.class, (index, rows) -> total(rows, maxBytes))) {
        Map<UnsafeRow, UnsafeRow> stored = partial.stored();
        if (stored == null || !Jobs.unlessItFails(() -> totals.merge(stored)).orElse(false)) {
          return Optional.empty();
        }
      }
      first = end;
      tasks = Math.max(cores, Math.min(8 * tasks, MAX_JOB_TASKS));
    }
    return Jobs.unlessItFails(totals::results)
        .flatMap(results -> results)
        .filter(results -> results.values().stream().allMatch(this::isSafe));
  }

  /** A task's buffers, or null if it gave up. */
  private record Partial(@Nullable Map<UnsafeRow, UnsafeRow> stored) implements Serializable {}

  private Partial total(Iterator<InternalRow> rows, long maxBytes) {
    KeyBuffers buffers = new KeyBuffers(this, maxBytes);
    boolean complete = Jobs.unlessItFails(() -> buffers.add(rows)).orElse(false);
    return new Partial(complete ? buffers.stored().orElse(null) : null);
  }

  private boolean isSafe(UnsafeRow results) {
    int first = aggregates.size() - magnitudes.size();
    return IntStream.range(0, magnitudes.size())
        .allMatch(index -> magnitudes.get(index).isSafe(results, first + index));
  }
}
