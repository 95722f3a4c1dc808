package dev.sash.over.spread;

import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;

/** What lies before and after the rows that a task reads. */
record RangeContext(Summaries summaries, TaskRange range, Finder finder) {
  /** Fetches a value from the shuffle. */
  public interface Finder {
    /** The value in a segment's row of this index, among all rows or those where it is not null. */
    Literal valueAt(int segment, long index, Expression value, boolean ignoreNulls);
  }

  /** The group of peers that all the task's own rows belong to, if other tasks share it. */
  Optional<KeyCuts.Span> peers() {
    return summaries.spanOf(range.from());
  }
}
