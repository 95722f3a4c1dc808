package dev.sash.over.spread;

import dev.sash.function.aggregate.AggregateDriver;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** The summaries of one key's segments, and what they add up to. It lives on the driver. */
final class Summaries {
  /** Stands for a count of all rows where the number of an aggregate is asked for. */
  static final int ALL_ROWS = -1;

  private final List<Summary> segments;
  private final List<KeyCuts.Span> spans;
  private final AggregateDriver driver;

  /** At each boundary between segments: the stored buffers of all rows before it, and after it. */
  private final UnsafeRow[] before;

  private final UnsafeRow[] after;
  private final long[] rowsBefore;
  private final long[] groupsBefore;
  private final InternalRow totals;

  private Summaries(
      List<Summary> segments,
      List<KeyCuts.Span> spans,
      List<UnsafeRow> stored,
      AggregateDriver driver) {
    this.spans = spans;
    this.segments = segments;
    this.driver = driver;
    int count = segments.size();
    before = new UnsafeRow[count + 1];
    after = new UnsafeRow[count + 1];
    rowsBefore = new long[count + 1];
    groupsBefore = new long[count + 1];
    before[0] = merged();
    after[count] = before[0];
    for (int segment = 0, last = count - 1; segment < count; segment++, last--) {
      before[segment + 1] = merged(before[segment], stored.get(segment));
      after[last] = merged(stored.get(last), after[last + 1]);
      rowsBefore[segment + 1] = rowsBefore[segment] + segments.get(segment).rows();
      groupsBefore[segment + 1] = groupsBefore[segment] + groupsEndingIn(segment);
    }
    totals = resultsBefore(count);
  }

  /** Empty if a summary has no buffer. It throws if they overflow when they are merged. */
  static Optional<Summaries> of(
      List<Summary> segments, List<KeyCuts.Span> spans, AggregateDriver driver) {
    List<UnsafeRow> stored =
        segments.stream().map(Summary::stored).filter(Objects::nonNull).toList();
    return stored.size() == segments.size()
        ? Optional.of(new Summaries(segments, spans, stored, driver))
        : Optional.empty();
  }

  int size() {
    return segments.size();
  }

  /** The divided group of peers that the segment is a part of. */
  Optional<KeyCuts.Span> spanOf(int segment) {
    return spans.stream().filter(span -> span.from() <= segment && segment < span.to()).findFirst();
  }

  /** The groups of peers that have no rows from this segment on. */
  long groupsBefore(int segment) {
    return groupsBefore[segment];
  }

  /** The rows before a segment: all of them, or those that a COUNT among the aggregates counts. */
  long countBefore(int count, int segment) {
    return count == ALL_ROWS
        ? rowsBefore[segment]
        : before[segment].getLong(driver.layout().offset(count));
  }

  long count(int count, int from, int to) {
    return countBefore(count, to) - countBefore(count, from);
  }

  long rows(int from, int to) {
    return count(ALL_ROWS, from, to);
  }

  /** One segment's MIN or MAX, whose buffer is its result. */
  @Nullable Object extreme(int aggregate, int segment) {
    return field(Objects.requireNonNull(segments.get(segment).stored()), offset(aggregate));
  }

  /** An aggregate's stored buffer of the rows before a segment. */
  InternalRow carryBefore(int aggregate, int segment) {
    return carry(aggregate, before[segment]);
  }

  /** The same of the rows from a segment on. */
  InternalRow carryFrom(int aggregate, int segment) {
    return carry(aggregate, after[segment]);
  }

  /** The results of all aggregates over all rows. */
  InternalRow totals() {
    return totals;
  }

  InternalRow resultsBefore(int segment) {
    return results(before[segment]);
  }

  InternalRow resultsFrom(int segment) {
    return results(after[segment]);
  }

  long fingerprint(int from, int to) {
    return segments.subList(from, to).stream().mapToLong(Summary::fingerprint).sum();
  }

  private long groupsEndingIn(int segment) {
    int end = spanOf(segment).map(KeyCuts.Span::to).orElse(segment + 1);
    boolean goesOn =
        segments.subList(segment + 1, end).stream().anyMatch(later -> later.rows() > 0);
    return goesOn ? 0 : segments.get(segment).groups();
  }

  private InternalRow results(UnsafeRow stored) {
    InternalRow buffer = driver.newBuffer();
    driver.restore(buffer, stored);
    return driver.evaluate(buffer).copy();
  }

  private InternalRow carry(int aggregate, UnsafeRow stored) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int field = offset(aggregate); field < offset(aggregate + 1); field++) {
      values.add(field(stored, field));
    }
    return new GenericInternalRow(values.toArray());
  }

  private int offset(int aggregate) {
    return driver.layout().offset(aggregate);
  }

  private @Nullable Object field(UnsafeRow stored, int field) {
    return InternalRow.copyValue(stored.get(field, driver.layout().types().get(field)));
  }

  private UnsafeRow merged(UnsafeRow... stored) {
    InternalRow buffer = driver.newBuffer();
    for (UnsafeRow each : stored) {
      driver.merge(buffer, each);
    }
    return driver.store(buffer).copy();
  }
}
