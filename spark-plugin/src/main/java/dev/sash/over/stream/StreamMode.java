package dev.sash.over.stream;

import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Orderings;
import dev.sash.catalyst.shim.major.AggregateOptions;
import dev.sash.stream.StoredRows;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import dev.sash.stream.paged.ValueTree;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** MODE, from a tree that counts the values and one that orders them by their counts. */
final class StreamMode extends MovingFunction {
  private final Expression value;
  private final boolean greatestWins;
  private final ValueTree counts;
  private final ValueTree ranking;

  StreamMode(StreamCall call, PagedLog rows, KeyState state) {
    super(call, rows, state);
    value = Columns.normalized(call.argument(0));
    greatestWins = AggregateOptions.prefersGreatest((Mode) call.function());
    StructType alone = new StructType().add("value", value.dataType());
    StructType ranked =
        new StructType().add("score", DataTypes.LongType).add("value", value.dataType());
    counts = ValueTree.in(state, "values", alone, Orderings.of(alone, 0), null);
    ranking = ValueTree.in(state, "ranking", ranked, Orderings.of(ranked, 0), null);
  }

  @Override
  void change(InternalRow row, int sign) {
    Object found = value.eval(row);
    if (found != null && call.passes(row)) {
      long count = counts.change(StoredRows.row(found), sign);
      rank(found, count - sign, -1);
      rank(found, count, 1);
    }
  }

  private void rank(Object found, long count, int sign) {
    if (count > 0) {
      ranking.change(StoredRows.row(greatestWins ? count : -count, found), sign);
    }
  }

  @Override
  void write(long row, @Nullable Object[] output) {
    long size = ranking.size(true);
    if (size > 0) {
      output[call.column()] =
          StoredRows.field(ranking.select(greatestWins ? size - 1 : 0, true), 1);
    }
  }
}
