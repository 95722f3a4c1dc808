package dev.sash.pattern.engine;

import dev.sash.catalyst.Scala;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.DistinctKey;
import dev.sash.function.aggregate.DistinctSet;
import dev.sash.function.aggregate.FilteredAggregate;
import dev.sash.pattern.match.Matcher;
import dev.sash.pattern.match.Members;
import dev.sash.pattern.match.Trail;
import dev.sash.sliding.PagedRecords;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate of a match's rows, which takes only those that are new since it was last read.
 *
 * <p>When the search gives rows back, a buffer of fixed width returns to a copy of itself. Any
 * other starts again, and the search pays for that in steps.
 */
final class AggregateValue extends TermValue {
  private final Term term;
  private final TermRow terms;
  private final Viewpoint viewpoint;
  private final Matcher matcher;
  private final Trail trail;
  private final Members members;
  private final AggregateDriver driver;
  private final InternalRow buffer;
  private final @Nullable BasePredicate filter;
  private final @Nullable DistinctSet distinct;

  /** The buffer after each row, for an aggregate in a condition. */
  private final PagedRecords.@Nullable Cursor copies;

  private long taken;
  private long version;
  private boolean evaluated;

  AggregateValue(
      Term term,
      boolean isTested,
      TermRow terms,
      Viewpoint viewpoint,
      Matcher matcher,
      Memory memory) {
    super(0);
    this.term = term;
    this.terms = terms;
    this.viewpoint = viewpoint;
    this.matcher = matcher;
    trail = matcher.trail();
    members = trail.of(term.place.variables());
    AggregateFunction function = (AggregateFunction) term.value;
    driver = new AggregateDriver(List.of(FilteredAggregate.of(function)), Scala.seqOf());
    buffer = driver.newBuffer();
    filter = term.filter.equals(Literal.TrueLiteral()) ? null : Predicates.of(term.filter);
    distinct =
        term.kind == Term.Kind.DISTINCT_AGGREGATE
            ? new DistinctSet(
                new DistinctKey(
                    Scala.list(function.children()).stream()
                        .filter(argument -> !(argument instanceof SortOrder))
                        .toList()),
                memory.budget(function.prettyName() + "(DISTINCT) in MATCH_RECOGNIZE"))
            : null;
    copies =
        isTested && distinct == null && buffer instanceof UnsafeRow fixed
            ? new PagedRecords(memory.pages(), Math.max(1, fixed.getSizeInBytes() / Long.BYTES))
                .cursor(true)
            : null;
  }

  @Override
  boolean find() {
    long seen = viewpoint.seen(term.place, trail);
    long kept = members.countAmong(Math.min(seen, trail.unchangedSince(version)));
    version = trail.version();
    if (kept < taken) {
      returnTo(copies == null ? 0 : kept);
      matcher.spend(kept - taken);
    }
    long count = members.countAmong(seen);

    while (taken < count) {
      takeNext();
    }
    if (!evaluated) {
      // Nothing is added to a final aggregate, which may therefore use up its buffer.
      row = term.place.isFinal() && taken > 0 ? driver.evaluate(buffer) : driver.peek(buffer);
      evaluated = true;
    }
    return true;
  }

  private void returnTo(long rows) {
    taken = rows;
    evaluated = false;
    if (copies != null && rows > 0) {
      copy(copies, rows - 1, false);
    } else {
      driver.initialize(buffer);
      if (distinct != null) {
        distinct.clear();
      }
    }
  }

  private void takeNext() {
    viewpoint.aggregated = members.depth(taken);
    if ((filter == null || filter.eval(terms)) && (distinct == null || distinct.add(terms))) {
      driver.update(buffer, terms);
    }
    if (copies != null) {
      copy(copies, taken, true);
    }
    taken++;
    evaluated = false;
  }

  private void copy(PagedRecords.Cursor cursor, long index, boolean saves) {
    UnsafeRow fixed = (UnsafeRow) buffer;
    long offset = Platform.LONG_ARRAY_OFFSET + (long) cursor.seek(index) * Long.BYTES;
    if (saves) {
      fixed.writeToMemory(cursor.words(), offset);
    } else {
      Platform.copyMemory(
          cursor.words(),
          offset,
          fixed.getBaseObject(),
          fixed.getBaseOffset(),
          fixed.getSizeInBytes());
    }
  }
}
