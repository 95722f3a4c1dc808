package dev.sash.over.function;

import dev.sash.catalyst.Interpolation;
import dev.sash.memory.ValueLayout;
import dev.sash.over.framing.Argument;
import dev.sash.sliding.SlidingRank;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileDisc;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import scala.Option;

/** MEDIAN and the exact percentiles in O(log width), with a pair of heaps for each percentage. */
public final class SlidingWindowPercentileFunctionFrame extends RemovingFunctionFrame {

  private final boolean floatingPoint;
  private final long keyFlip;
  private final boolean discrete;
  private final boolean roundsRankUp;
  private final DataType resultType;
  private final ValueLayout resultLayout;
  private final double[] percentages;
  private final SlidingRank[] ranks;

  /** A frequency column would let one row stand for many. */
  static boolean accepts(Expression function) {
    return function instanceof PercentileBase percentile
        && percentile.frequencyExpression() instanceof Literal frequency
        && frequency.value() instanceof Number number
        && number.longValue() == 1
        && percentile.percentages().length > 0;
  }

  SlidingWindowPercentileFunctionFrame(Call call, FrameContext context) {
    super(call, ranked(call), context);
    PercentileBase function = (PercentileBase) call.function();
    floatingPoint = ValueLayout.of(ranked(call).dataType()).isFloatingPoint();
    keyFlip = function.reverse() ? -1 : 0;
    discrete = function instanceof PercentileDisc;
    roundsRankUp = function instanceof PercentileDisc disc && !disc.legacyCalculation();
    resultType = function.dataType();
    resultLayout =
        ValueLayout.of(resultType instanceof ArrayType array ? array.elementType() : resultType);
    percentages = function.percentages();
    ranks = new SlidingRank[percentages.length];
    Arrays.setAll(ranks, each -> new SlidingRank(context.pages().budget(call::describe)));
  }

  /** Spark interpolates decimals as doubles, and converting them first keeps their order. */
  private static Expression ranked(Call call) {
    Expression child = ((PercentileBase) call.function()).child();
    return child.dataType() instanceof DecimalType
        ? new Cast(child, DataTypes.DoubleType, Option.empty())
        : child;
  }

  @Override
  void add(Argument value, long position) {
    long key =
        floatingPoint
            ? ValueLayout.sortable(Double.doubleToLongBits(value.asDouble()))
            : value.key();
    for (SlidingRank rank : ranks) {
      rank.add(key ^ keyFlip);
    }
  }

  @Override
  void remove(Argument value, long position) {
    for (SlidingRank rank : ranks) {
      rank.removeOldest();
    }
  }

  @Override
  void clear() {
    for (SlidingRank rank : ranks) {
      rank.clear();
    }
  }

  @Override
  void write() {
    if (ranks[0].size() == 0) {
      results.setNullAt(field);
    } else if (resultType instanceof ArrayType) {
      Object[] elements = new Object[ranks.length];
      InternalRow array = new GenericInternalRow(elements);
      for (int each = 0; each < ranks.length; each++) {
        set(array, each, percentile(ranks[each], percentages[each]));
      }
      results.update(field, new GenericArrayData(elements));
    } else {
      set(results, field, percentile(ranks[0], percentages[0]));
    }
  }

  private double percentile(SlidingRank keys, double percentage) {
    if (roundsRankUp) {
      return number(keys.select(Math.max(0, (int) Math.ceil(keys.size() * percentage) - 1)));
    }
    double position = (keys.size() - 1) * percentage;
    int rank = (int) position;
    long lower = keys.select(rank);
    if (discrete || rank == position || keys.following() == lower) {
      return number(lower);
    }
    return Interpolation.between(number(lower), number(keys.following()), position);
  }

  private double number(long key) {
    return floatingPoint
        ? Double.longBitsToDouble(ValueLayout.sortable(key ^ keyFlip))
        : (double) (key ^ keyFlip);
  }

  /** The percentile of intervals is an interval. */
  private void set(InternalRow row, int ordinal, double percentile) {
    switch (resultLayout) {
      case INT -> row.setInt(ordinal, (int) percentile);
      case LONG -> row.setLong(ordinal, (long) percentile);
      default -> row.setDouble(ordinal, percentile);
    }
  }
}
