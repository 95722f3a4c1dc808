package dev.sash.over.batch;

import dev.sash.column.ValueLayout;
import dev.sash.function.Kind;
import dev.sash.function.Percentiles;
import dev.sash.operator.Argument;
import dev.sash.operator.Slots;
import dev.sash.over.call.Call;
import dev.sash.sliding.CountedKeys;
import dev.sash.sliding.MemoryBudget;
import dev.sash.sliding.OrderStatistics;
import dev.sash.sliding.SlidingRank;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import scala.Option;

/** MEDIAN, the exact percentiles and PERCENTILE_APPROX in logarithmic time. */
final class SlidingWindowPercentileFunctionFrame extends RemovingFunctionFrame
    implements Percentiles.Ranked {
  /** Heaps are quicker for one rank that moves slowly, but they hold every row, in more bytes. */
  private static final long MOST_ROWS_IN_HEAPS = 1 << 16;

  private static final long NAN_KEY = ValueLayout.sortable(Double.doubleToLongBits(Double.NaN));

  private final boolean floatingPoint;
  private final long keyFlip;
  private final Percentiles percentiles;
  private final OrderStatistics keys;
  private final Slots result = new Slots(1, 1);
  private long nans;

  /** Over a whole partition, Spark's sketch needs less memory and is read once. */
  static boolean accepts(Call call) {
    return Percentiles.ranksOf(call.function()) > 0
        && !(call.kind() == Kind.APPROXIMATE_PERCENTILE && call.isOverWholePartition());
  }

  static boolean suitsHeaps(Call call) {
    return accepts(call)
        && Percentiles.ranksOf(call.function()) == 1
        && !call.distinct()
        && !call.frame().excludes()
        && call.hasAtMostRows(MOST_ROWS_IN_HEAPS);
  }

  SlidingWindowPercentileFunctionFrame(Call call, FrameContext context) {
    super(call, ranked(call), context);
    floatingPoint = ValueLayout.of(ranked(call).dataType()).isFloatingPoint();
    keyFlip = Percentiles.descends(call.function()) ? -1 : 0;
    percentiles = new Percentiles(call.function());
    MemoryBudget budget = context.pages().budget(call::describe);
    keys = suitsHeaps(call) ? new SlidingRank(budget) : new CountedKeys(budget);
  }

  /** Spark interpolates decimals as doubles, and converting them first keeps their order. */
  private static Expression ranked(Call call) {
    Expression child = call.arguments().get(0);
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
      percentiles.write(this, result, 0);
    }
    results.copyFrom(result, field);
  }

  @Override
  public long size() {
    return keys.size();
  }

  @Override
  public long select(long rank) {
    return keys.select(rank);
  }

  @Override
  public long following(long rank) {
    return keys.following();
  }

  @Override
  public boolean secondIsNaN() {
    return nans > 0 && keys.size() - nans == 1;
  }

  /** Distinct values count both zeros as one, so either may leave for the other. */
  private long key(Argument value) {
    return floatingPoint && !isDistinct()
        ? ValueLayout.sortable(Double.doubleToLongBits(value.asDouble()))
        : value.key();
  }

  @Override
  public double number(long key) {
    return floatingPoint
        ? Double.longBitsToDouble(ValueLayout.sortable(key ^ keyFlip))
        : (double) (key ^ keyFlip);
  }
}
