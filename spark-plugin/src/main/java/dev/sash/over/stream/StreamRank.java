package dev.sash.over.stream;

import dev.sash.catalyst.expression.Orderings;
import dev.sash.function.Kind;
import dev.sash.stream.paged.Counter;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.jspecify.annotations.Nullable;

/** ROW_NUMBER, which needs no state, and RANK and DENSE_RANK, whose frame is the previous row. */
final class StreamRank implements StreamFunction {
  private final int column;
  private final PagedLog rows;
  private final boolean dense;
  private final @Nullable BaseOrdering peers;
  private final Counter rank;

  StreamRank(StreamCall call, PagedLog rows, KeyState state) {
    this.column = call.column();
    this.rows = rows;
    boolean numbers = call.traits().kind() == Kind.ROW_NUMBER;
    dense = call.traits().kind() == Kind.DENSE_RANK;
    peers = numbers ? null : Orderings.of(call.fields());
    rank = numbers ? new Counter() : state.counter("rank");
  }

  @Override
  public void evaluate(long row, long start, long end, @Nullable Object[] output) {
    if (peers == null || row == 0 || peers.compare(rows.get(row - 1), rows.get(row)) != 0) {
      rank.value = (dense ? rank.value : row) + 1;
    }
    output[column] = Math.toIntExact(rank.value);
  }
}
