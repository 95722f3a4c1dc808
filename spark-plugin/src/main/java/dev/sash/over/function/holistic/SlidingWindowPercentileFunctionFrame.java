package dev.sash.over.function.holistic;

import dev.sash.catalyst.shim.Interpolation;
import dev.sash.memory.ValueLayout;
import dev.sash.over.framing.Argument;
import dev.sash.over.function.Call;
import dev.sash.over.function.FrameContext;
import dev.sash.over.function.RemovingFunctionFrame;
import dev.sash.over.function.Slots;
import dev.sash.sliding.CountedKeys;
import dev.sash.sliding.MemoryBudget;
import dev.sash.sliding.OrderStatistics;
import dev.sash.sliding.SlidingRank;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileDisc;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import scala.Option;

/**
 * MEDIAN, the exact percentiles and PERCENTILE_APPROX in logarithmic time. The last is exact here,
 * which is Spark's value as long as its sketch has dropped nothing, and within any accuracy.
 */
public final class SlidingWindowPercentileFunctionFrame extends RemovingFunctionFrame {
  /** Heaps are quicker for one rank that moves slowly, but they hold every row, in more bytes. */
  private static final long MOST_ROWS_IN_HEAPS = 1 << 16;

  private static final long NAN_KEY = ValueLayout.sortable(Double.doubleToLongBits(Double.NaN));

  private final boolean floatingPoint;
  private final long keyFlip;
  private final boolean approximate;
  private final boolean discrete;
  private final boolean roundsRankUp;
  private final DataType resultType;
  private final ValueLayout elementLayout;
  private final double[] percentages;
  private final OrderStatistics keys;
  private final Slots result = new Slots(1, 1);
  private long nans;

  /**
   * A frequency column would let one row stand for many. Over a whole partition, Spark's sketch
   * needs less memory and is read once.
   */
  public static boolean accepts(Call call) {
    boolean ranksRows =
        call.function() instanceof PercentileBase percentile
            ? percentile.frequencyExpression() instanceof Literal frequency
                && frequency.value() instanceof Number number
                && number.longValue() == 1
            : call.function() instanceof ApproximatePercentile && !call.isOverWholePartition();
    return ranksRows && percentages(call).length > 0;
  }

  public static boolean suitsHeaps(Call call) {
    return accepts(call)
        && percentages(call).length == 1
        && !call.distinct()
        && !call.frame().excludes()
        && call.hasAtMostRows(MOST_ROWS_IN_HEAPS);
  }

  public SlidingWindowPercentileFunctionFrame(Call call, FrameContext context) {
    super(call, ranked(call), context);
    Expression function = call.function();
    floatingPoint = ValueLayout.of(ranked(call).dataType()).isFloatingPoint();
    keyFlip = function instanceof PercentileBase exact && exact.reverse() ? -1 : 0;
    approximate = function instanceof ApproximatePercentile;
    discrete = function instanceof PercentileDisc;
    roundsRankUp =
        approximate || (function instanceof PercentileDisc disc && !disc.legacyCalculation());
    resultType = function.dataType();
    DataType elementType = resultType instanceof ArrayType array ? array.elementType() : resultType;
    elementLayout =
        elementType instanceof DecimalType ? ValueLayout.OBJECT : ValueLayout.of(elementType);
    percentages = percentages(call);
    MemoryBudget budget = context.pages().budget(call::describe);
    keys = suitsHeaps(call) ? new SlidingRank(budget) : new CountedKeys(budget);
  }

  private static double[] percentages(Call call) {
    if (call.function() instanceof PercentileBase exact) {
      return exact.percentages();
    }
    Object given = call.arguments().get(1).eval(InternalRow.empty());
    return given instanceof ArrayData array ? array.toDoubleArray() : new double[] {(Double) given};
  }

  /** Spark interpolates decimals as doubles, and converting them first keeps their order. */
  private static Expression ranked(Call call) {
    Expression child =
        call.function() instanceof PercentileBase exact ? exact.child() : call.arguments().get(0);
    return child.dataType() instanceof DecimalType
        ? new Cast(child, DataTypes.DoubleType, Option.empty())
        : child;
  }

  @Override
  protected void add(Argument value, long position) {
    long key = key(value);
    nans += floatingPoint && key == NAN_KEY ? 1 : 0;
    keys.add(key ^ keyFlip);
  }

  @Override
  protected void remove(Argument value, long position) {
    long key = key(value);
    nans -= floatingPoint && key == NAN_KEY ? 1 : 0;
    keys.remove(key ^ keyFlip);
  }

  @Override
  protected void clear() {
    keys.clear();
    nans = 0;
  }

  @Override
  protected void write(boolean changed) {
    if (changed) {
      evaluate();
    }
    results.copyFrom(result, field);
  }

  private void evaluate() {
    if (keys.size() == 0) {
      result.setNullAt(0);
    } else if (resultType instanceof ArrayType) {
      Object[] elements = new Object[percentages.length];
      InternalRow array = new GenericInternalRow(elements);
      for (int each = 0; each < percentages.length; each++) {
        set(array, each, percentile(percentages[each]));
      }
      result.update(0, new GenericArrayData(elements));
    } else {
      set(result, 0, percentile(percentages[0]));
    }
  }

  private double percentile(double percentage) {
    // Spark's sketch keeps its least value only if the next one compares as not less.
    if (approximate && nans > 0 && keys.size() - nans == 1) {
      return Double.NaN;
    } else if (roundsRankUp) {
      return number(keys.select(Math.max(0, (long) Math.ceil(keys.size() * percentage) - 1)));
    }
    double position = (keys.size() - 1) * percentage;
    long rank = (long) position;
    long lower = keys.select(rank);
    long higher = discrete || rank == position ? lower : keys.following();
    return higher == lower
        ? number(lower)
        : Interpolation.between(number(lower), number(higher), position);
  }

  /** Distinct values count both zeros as one, so either may leave for the other. */
  private long key(Argument value) {
    return floatingPoint && !isDistinct()
        ? ValueLayout.sortable(Double.doubleToLongBits(value.asDouble()))
        : value.key();
  }

  private double number(long key) {
    return floatingPoint
        ? Double.longBitsToDouble(ValueLayout.sortable(key ^ keyFlip))
        : (double) (key ^ keyFlip);
  }

  /** Spark computes in doubles, whatever the type of the result. */
  private void set(InternalRow row, int ordinal, double percentile) {
    switch (elementLayout) {
      case BYTE -> row.setByte(ordinal, (byte) percentile);
      case SHORT -> row.setShort(ordinal, (short) percentile);
      case INT -> row.setInt(ordinal, (int) percentile);
      case LONG -> row.setLong(ordinal, (long) percentile);
      case FLOAT -> row.setFloat(ordinal, (float) percentile);
      case OBJECT -> row.update(ordinal, Decimal.apply(percentile));
      default -> row.setDouble(ordinal, percentile);
    }
  }
}
