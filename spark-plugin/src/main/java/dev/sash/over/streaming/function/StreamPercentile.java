package dev.sash.over.streaming.function;

import dev.sash.catalyst.expression.Orderings;
import dev.sash.catalyst.shim.Interpolation;
import dev.sash.memory.ValueLayout;
import dev.sash.over.streaming.state.KeyState;
import dev.sash.over.streaming.state.PagedLog;
import dev.sash.over.streaming.state.ValueTree;
import dev.sash.stream.StoredRows;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileDisc;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** MEDIAN and the percentiles, which select ranks in a tree of the frame's values. */
final class StreamPercentile extends MovingFunction {
  private final Expression value;
  private final ValueTree tree;
  private final boolean approximate;
  private final boolean descending;
  private final boolean discrete;
  private final boolean roundsRankUp;
  private final double[] percentages;

  StreamPercentile(StreamCall call, PagedLog rows, KeyState state) {
    super(call, rows, state);
    Expression function = call.function();
    value = call.argument(0);
    approximate = function instanceof ApproximatePercentile;
    descending = function instanceof PercentileBase exact && exact.reverse();
    discrete = function instanceof PercentileDisc;
    roundsRankUp =
        approximate || (function instanceof PercentileDisc disc && !disc.legacyCalculation());
    Object given = call.argument(1).eval(InternalRow.empty());
    percentages =
        given instanceof ArrayData array ? array.toDoubleArray() : new double[] {(Double) given};
    StructType type = new StructType().add("value", value.dataType());
    // Only DISTINCT counts both zeros as one value.
    Comparator<InternalRow> order =
        ValueLayout.of(value.dataType()).isFloatingPoint() && !call.distinct()
            ? Comparator.comparingDouble(StreamPercentile::number)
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
    long size = tree.size(call.distinct());
    DataType type = call.function().dataType();
    if (size > 0 && type instanceof ArrayType array) {
      output[call.column()] =
          new GenericArrayData(
              Arrays.stream(percentages)
                  .mapToObj(percentage -> as(array.elementType(), percentile(percentage, size)))
                  .toArray());
    } else if (size > 0) {
      output[call.column()] = as(type, percentile(percentages[0], size));
    }
  }

  private double percentile(double percentage, long size) {
    // Spark's sketch loses its least value if the next one is NaN.
    if (approximate && size > 1 && Double.isNaN(at(1, size))) {
      return Double.NaN;
    } else if (roundsRankUp) {
      return at(Math.max(0, (long) Math.ceil(size * percentage) - 1), size);
    }
    double position = (size - 1) * percentage;
    long rank = (long) position;
    double lower = at(rank, size);
    double higher = discrete || rank == position ? lower : at(rank + 1, size);
    return Double.compare(lower, higher) == 0
        ? lower
        : Interpolation.between(lower, higher, position);
  }

  private double at(long rank, long size) {
    return number(tree.select(descending ? size - 1 - rank : rank, call.distinct()));
  }

  private static double number(InternalRow entry) {
    Object held = Objects.requireNonNull(StoredRows.field(entry, 0));
    return held instanceof Decimal decimal ? decimal.toDouble() : ((Number) held).doubleValue();
  }

  /** Spark computes in doubles, whatever the type of the result. */
  private static Object as(DataType type, double percentile) {
    if (type instanceof DecimalType decimal) {
      Decimal result = Decimal.apply(percentile);
      result.changePrecision(decimal.precision(), decimal.scale());
      return result;
    }
    return switch (ValueLayout.of(type)) {
      case BYTE -> (byte) percentile;
      case SHORT -> (short) percentile;
      case INT -> (int) percentile;
      case LONG -> (long) percentile;
      case FLOAT -> (float) percentile;
      default -> percentile;
    };
  }
}
