package dev.sash.over.spread;

import dev.sash.catalyst.expression.Projections;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.operator.Jobs;
import dev.sash.over.spread.Segments.Read;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.collection.immutable.Seq;

/**
 * Shares the segments of one key out among tasks, and works out what each task does in each step.
 */
final class DividedKey {
  /** What a task reads, and what it makes of that. */
  record Range(Read read, RangeTask task, TaskRange segments) {}

  /** The rows that a step is given, by their places in the key, and the segments that hold them. */
  private record Given(TaskRange segments, long first, long end) {
    Stretch in(Given more) {
      return new Stretch(first - more.first, end - first);
    }
  }

  private record Sought(int step, int segment, long index, Expression value, boolean ignoreNulls) {}

  private final SashSpreadExec window;
  private final Steps steps;
  private final Segments segments;
  private final KeyCuts key;

  /** Of the shuffled rows. No step adds or drops a row, so their counts hold for every step. */
  private final Summaries shuffled;

  /** Of what each step is given, as far as that is known. */
  private final List<Summaries> summaries = new ArrayList<>();

  private final Map<Sought, Literal> values = new HashMap<>();

  DividedKey(
      SashSpreadExec window, Steps steps, Segments segments, KeyCuts key, Summaries shuffled) {
    this.window = window;
    this.steps = steps;
    this.segments = segments;
    this.key = key;
    this.shuffled = shuffled;
    summaries.add(shuffled);
  }

  /**
   * Runs a job for each later step that needs more than counts of rows. It gives nothing if
   * something might overflow, and fewer than two ranges if the halos are too large.
   */
  Optional<List<Range>> ranges() {
    for (int step = 1; step < steps.size(); step++) {
      if (!steps.get(step).needsValues()) {
        summaries.add(shuffled);
        continue;
      }
      Optional<List<Range>> before = rangesBefore(step);
      if (before.isEmpty() || before.get().size() < 2) {
        return before;
      }
      Optional<Summaries> found = summarize(step, before.get());
      if (found.isEmpty()) {
        return Optional.empty();
      }
      summaries.add(found.get());
    }
    return rangesBefore(steps.size());
  }

  private Optional<List<Range>> rangesBefore(int step) {
    return Jobs.unlessItFails(
        () ->
            TaskRange.share(shuffled, key, (from, to) -> reach(from, to, step)).stream()
                .map(range -> range(range, step))
                .toList());
  }

  private Optional<Summaries> summarize(int step, List<Range> ranges) {
    Seq<Attribute> columns = steps.columnsBefore(step);
    Summarizer summarizer = steps.get(step).summarizer(segments.form(), columns, false);
    int count = shuffled.size();
    long[] rows = IntStream.range(0, count).mapToLong(at -> shuffled.rows(at, at + 1)).toArray();
    int[] from = ranges.stream().mapToInt(range -> range.segments().from()).toArray();
    int[] to = ranges.stream().mapToInt(range -> range.segments().to()).toArray();
    List<Summary[]> found =
        InOrder.collect(
            run(ranges),
            window.tasksFor(shuffled.rows(0, count)),
            Summary[].class,
            (index, given) -> {
              BatchSchema schema = BatchSchema.of(columns);
              Stretch.Reader reader = new Stretch.Reader(BatchSource.of(given, schema), schema);
              Summary[] own = new Summary[to[index] - from[index]];
              for (int at = 0; at < own.length; at++) {
                own[at] =
                    summarizer.summarize(
                        reader.next(new Stretch(0, rows[from[index] + at])), count);
              }
              reader.finish();
              return own;
            });
    Summary[] all = new Summary[count];
    Arrays.fill(all, summarizer.summarize(() -> null, count));
    for (int index = 0; index < from.length; index++) {
      System.arraycopy(found.get(index), 0, all, from[index], to[index] - from[index]);
    }
    return steps.get(step).summaries(List.of(all), key.spans(), columns);
  }

  private RDD<InternalRow> run(List<Range> ranges) {
    return window.evaluate(
        ranges.stream().map(Range::task).toList(),
        segments.read(ranges.stream().map(Range::read).toList(), true),
        segments.form().columns());
  }

  /** What a task must read, to give a step these segments. */
  private TaskRange reach(int from, int to, int step) {
    TaskRange first = trace(from, to, step).get(0).segments();
    return new TaskRange(first.first(), from, to, first.end());
  }

  /** What each step up to this one is given, if this one is to have these segments. */
  private List<Given> trace(int from, int to, int last) {
    List<Given> given = new ArrayList<>(List.of(whole(new TaskRange(from, from, to, to))));
    for (int step = last - 1; step >= 0; step--) {
      SpreadCalls calls = steps.get(step);
      Given wanted = given.get(0);
      TaskRange own = wanted.segments();
      given.add(
          0,
          calls.isLocal()
              ? widened(wanted, calls.rowsReached(-1), calls.rowsReached(1))
              : whole(
                  TaskRange.reaching(summaries.get(step), own.first(), own.end(), calls.halos())));
    }
    return given;
  }

  private Given whole(TaskRange range) {
    return new Given(range, shuffled.rows(0, range.first()), shuffled.rows(0, range.end()));
  }

  private Given widened(Given wanted, long before, long after) {
    long first = Math.max(0, wanted.first() - before);
    long end = Math.min(shuffled.rows(0, shuffled.size()), wanted.end() + after);
    Given held = whole(wanted.segments());
    List<Halo> beyond =
        List.of(
            new Halo.ByRows(Summaries.ALL_ROWS, Math.min(0, first - held.first())),
            new Halo.ByRows(Summaries.ALL_ROWS, Math.max(0, end - held.end())));
    TaskRange own = wanted.segments();
    return new Given(TaskRange.reaching(shuffled, own.first(), own.end(), beyond), first, end);
  }

  private Range range(TaskRange range, int last) {
    List<Given> given = trace(range.from(), range.to(), last);
    List<RangeTask.Step> work = new ArrayList<>();
    for (int step = 0; step < last; step++) {
      SpreadCalls calls = steps.get(step);
      RangeContext context =
          new RangeContext(summaries.get(step), given.get(step).segments(), finder(step));
      work.add(
          new RangeTask.Step(
              calls.resultsIn(context), calls.hasCalls(), given.get(step + 1).in(given.get(step))));
    }
    Read read =
        new Read(
            key.firstSegment() + range.first(),
            key.firstSegment() + range.end(),
            shuffled.fingerprint(range.first(), range.end()));
    return new Range(read, new RangeTask(given.get(0).in(whole(range)), work), range);
  }

  private RangeContext.Finder finder(int step) {
    return (segment, index, value, ignoreNulls) -> {
      Sought sought = new Sought(step, segment, index, value, ignoreNulls);
      // The search may itself ask for a value of an earlier step.
      Literal found = values.containsKey(sought) ? values.get(sought) : find(sought);
      values.put(sought, found);
      return found;
    };
  }

  /** Runs a job for a value of one row: the one with this index among those that count. */
  private Literal find(Sought sought) {
    Expression bound = Projections.bind(sought.value(), steps.columnsBefore(sought.step()));
    long index = sought.index();
    boolean ignoreNulls = sought.ignoreNulls();
    Jobs.Task<UnsafeRow> search =
        (partition, rows) -> {
          UnsafeProjection valueOf = UnsafeProjection.create(bound);
          for (long left = index; ; ) {
            UnsafeRow candidate = valueOf.apply(rows.next());
            if (!(ignoreNulls && candidate.isNullAt(0)) && left-- == 0) {
              return candidate.copy();
            }
          }
        };
    Range range =
        range(reach(sought.segment(), sought.segment() + 1, sought.step()), sought.step());
    UnsafeRow found = Jobs.run(run(List.of(range)), 0, 1, UnsafeRow.class, search).get(0);
    return new Literal(found.get(0, bound.dataType()), bound.dataType());
  }
}
