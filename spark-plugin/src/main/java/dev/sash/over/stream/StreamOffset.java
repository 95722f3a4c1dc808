package dev.sash.over.stream;

import dev.sash.stream.paged.PagedLog;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** LAG and LEAD, whose frame is the one row that they read, or empty. */
final class StreamOffset implements StreamFunction {
  private final int column;
  private final Expression value;
  private final Expression fallback;
  private final PagedLog rows;

  StreamOffset(StreamCall call, PagedLog rows) {
    this.column = call.column();
    this.value = call.argument(0);
    this.fallback = call.argument(2);
    this.rows = rows;
  }

  @Override
  public void evaluate(long row, long start, long end, @Nullable Object[] output) {
    output[column] = start < end ? value.eval(rows.get(start)) : fallback.eval(rows.get(row));
  }
}
