package dev.sash.over.stream;

import dev.sash.catalyst.expression.Orderings;
import dev.sash.column.ValueLayout;
import dev.sash.function.Percentiles;
import dev.sash.stream.StoredRows;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import dev.sash.stream.paged.ValueTree;
import java.util.Comparator;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** MEDIAN and the percentiles, which select ranks in a tree of the frame's values. */
final class StreamPercentile extends MovingFunction implements Percentiles.Ranked {
  private final Expression value;
  private final ValueTree tree;
  private final boolean descending;

  /** Whole numbers are their own keys, since two of them may round to one double. */
  private final boolean whole;

  private final Percentiles percentiles;
  private long size;

  StreamPercentile(StreamCall call, PagedLog rows, KeyState state) {
    super(call, rows, state);
    value = call.argument(0);
    descending = Percentiles.descends(call.function());
    percentiles = new Percentiles(call.function());
    boolean floatingPoint = ValueLayout.of(value.dataType()).isFloatingPoint();
    whole = !floatingPoint && !(value.dataType() instanceof DecimalType);
    StructType type = new StructType().add("value", value.dataType());
    // Only DISTINCT counts both zeros as one value.
    Comparator<InternalRow> order =
        floatingPoint && !call.distinct()
            ? Comparator.comparingDouble(StreamPercentile::asDouble)
            : Orderings.of(type, 0);
    tree = ValueTree.in(state, "values", type, order, null);
  }

  @Override
  void change(InternalRow row, int sign) {
    Object found = value.eval(row);
    if (found != null && call.passes(row)) {
      tree.change(StoredRows.row(found), sign);
    }
  }

  @Override
  void write(long row, @Nullable Object[] output) {
    size = tree.size(call.distinct());
    percentiles.write(this, StoredRows.row(output), call.column());
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public long select(long rank) {
    InternalRow entry = tree.select(descending ? size - 1 - rank : rank, call.distinct());
    return whole ? ((Number) held(entry)).longValue() : Double.doubleToLongBits(asDouble(entry));
  }

  @Override
  public long following(long rank) {
    return select(rank + 1);
  }

  @Override
  public double number(long key) {
    return whole ? (double) key : Double.longBitsToDouble(key);
  }

  @Override
  public boolean secondIsNaN() {
    return size > 1 && Double.isNaN(number(select(1)));
  }

  private static double asDouble(InternalRow entry) {
    Object held = held(entry);
    return held instanceof Decimal decimal ? decimal.toDouble() : ((Number) held).doubleValue();
  }

  private static Object held(InternalRow entry) {
    return Objects.requireNonNull(StoredRows.field(entry, 0));
  }
}
