package dev.sash.over.stream;

import dev.sash.catalyst.expression.Orderings;
import dev.sash.stream.paged.PagedLog;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Any aggregate over any frame, which is folded anew for each row, as Spark does in a batch. */
final class Rescan implements StreamFunction {
  private final StreamCall first;
  private final PagedLog rows;
  private final CallBuffers folds;
  private final @Nullable Set<InternalRow> seen;

  /** Made on first use, since that compiles code. */
  private @Nullable InternalRow buffer;

  Rescan(List<StreamCall> calls, PagedLog rows) {
    this.first = calls.get(0);
    this.rows = rows;
    folds = new CallBuffers(calls, List.of());
    seen = first.distinct() ? new TreeSet<>(Orderings.of(first.fields())) : null;
  }

  @Override
  public void evaluate(long row, long start, long end, @Nullable Object[] output) {
    if (buffer == null) {
      buffer = folds.driver.newBuffer();
    }
    folds.driver.initialize(buffer);
    for (long position = start; position < end; position++) {
      InternalRow member = rows.get(position);
      if (seen == null || (first.passes(member) && seen.add(member))) {
        folds.driver.update(buffer, member);
      }
    }
    if (seen != null) {
      seen.clear();
    }
    folds.write(buffer, output);
  }
}
