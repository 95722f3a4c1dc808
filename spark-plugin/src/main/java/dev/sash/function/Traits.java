package dev.sash.function;

import static dev.sash.function.Traits.Flag.ADDS;
import static dev.sash.function.Traits.Flag.IGNORES_ORDER;
import static dev.sash.function.Traits.Flag.IGNORES_REPEATS;
import static dev.sash.function.Traits.Flag.SMALL_BUFFER;
import static dev.sash.function.Traits.Merge.ANY_ORDER;
import static dev.sash.function.Traits.Merge.IN_ORDER;
import static dev.sash.function.Traits.Merge.NONE;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.AggregateWindowFunction;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Lag;
import org.apache.spark.sql.catalyst.expressions.Lead;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.PercentRank;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SizeBasedWindowFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAndAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitOrAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Covariance;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.expressions.aggregate.PearsonCorrelation;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrIntercept;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSlope;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;

/** What a function is. A function with no row of its own gets a cautious one. */
public record Traits(Kind kind, Merge merge, Set<Flag> flags) {
  /** How a sliding frame may be put together from the buffers of its parts. */
  public enum Merge {
    /** Not at all: that may change the result, or cost as much as the rows do. */
    NONE,
    /** In any grouping, with earlier rows on the left. */
    IN_ORDER,
    /** In any grouping and any order. */
    ANY_ORDER
  }

  /** What else holds of a function. */
  public enum Flag {
    /** Its buffer holds only sums and counts, so another grouping of the rows may overflow. */
    ADDS,
    /** Its buffer does not grow with the rows, and the buffers of a few parts merge exactly. */
    SMALL_BUFFER,
    /** DISTINCT changes nothing, or Spark's optimiser drops it. */
    IGNORES_REPEATS,
    /** Any order of the rows gives an equal value, rounding aside. ANY_ORDER implies it. */
    IGNORES_ORDER
  }

  private record Row(Predicate<Expression> matches, Traits traits) {}

  /** The first row that matches counts. */
  private static final List<Row> TABLE =
      List.of(
          row(RowNumber.class, Kind.ROW_NUMBER, NONE),
          row(Rank.class, Kind.RANK, NONE),
          row(DenseRank.class, Kind.DENSE_RANK, NONE),
          row(PercentRank.class, Kind.PERCENT_RANK, NONE),
          row(CumeDist.class, Kind.CUME_DIST, NONE),
          row(NTile.class, Kind.NTILE, NONE),
          row(Lag.class, Kind.OFFSET, NONE),
          row(Lead.class, Kind.OFFSET, NONE),
          row(NthValue.class, Kind.NTH_VALUE, NONE),
          row(SizeBasedWindowFunction.class, Kind.UNKNOWN, NONE),
          row(AggregateWindowFunction.class, Kind.OTHER_RUNNING, NONE),
          row(Count.class, Kind.COUNT, ANY_ORDER, SMALL_BUFFER),
          row(Sum.class, Kind.SUM, ANY_ORDER, SMALL_BUFFER, ADDS),
          row(Average.class, Kind.AVERAGE, ANY_ORDER, SMALL_BUFFER, ADDS),
          row(PearsonCorrelation.class, Kind.CORRELATION, ANY_ORDER, SMALL_BUFFER, ADDS),
          row(CentralMomentAgg.class, Kind.OTHER_AGGREGATE, ANY_ORDER, SMALL_BUFFER, ADDS),
          row(Covariance.class, Kind.OTHER_AGGREGATE, ANY_ORDER, SMALL_BUFFER, ADDS),
          row(RegrSlope.class, Kind.OTHER_AGGREGATE, ANY_ORDER, SMALL_BUFFER, ADDS),
          row(RegrIntercept.class, Kind.OTHER_AGGREGATE, ANY_ORDER, SMALL_BUFFER, ADDS),
          row(BitAndAgg.class, Kind.OTHER_AGGREGATE, ANY_ORDER, SMALL_BUFFER, IGNORES_REPEATS),
          row(BitOrAgg.class, Kind.OTHER_AGGREGATE, ANY_ORDER, SMALL_BUFFER, IGNORES_REPEATS),
          row(BitAggregate.class, Kind.OTHER_AGGREGATE, ANY_ORDER, SMALL_BUFFER),
          row(Min.class, Kind.MIN, IN_ORDER, SMALL_BUFFER, IGNORES_REPEATS, IGNORES_ORDER),
          row(Max.class, Kind.MAX, IN_ORDER, SMALL_BUFFER, IGNORES_REPEATS, IGNORES_ORDER),
          row(MinBy.class, Kind.MIN_BY, IN_ORDER, SMALL_BUFFER),
          row(MaxBy.class, Kind.MAX_BY, IN_ORDER, SMALL_BUFFER),
          row(First.class, Kind.FIRST, IN_ORDER, SMALL_BUFFER, IGNORES_REPEATS),
          row(Last.class, Kind.LAST, IN_ORDER, SMALL_BUFFER, IGNORES_REPEATS),
          row(
              HyperLogLogPlusPlus.class,
              Kind.APPROXIMATE_COUNT,
              ANY_ORDER,
              SMALL_BUFFER,
              IGNORES_REPEATS),
          row(PercentileBase.class, Kind.PERCENTILE, NONE, IGNORES_ORDER),
          row(ApproximatePercentile.class, Kind.APPROXIMATE_PERCENTILE, NONE),
          row(Mode.class, Kind.MODE, NONE),
          row(CollectList.class, Kind.LIST, NONE),
          row(CollectSet.class, Kind.SET, NONE, IGNORES_REPEATS),
          row(Collect.class, Kind.OTHER_COLLECTION, NONE),
          row(PivotFirst.class, Kind.OTHER_AGGREGATE, NONE, IGNORES_ORDER),
          row(BloomFilterAggregate.class, Kind.OTHER_AGGREGATE, NONE, IGNORES_ORDER),
          row("MaxMinByK", Kind.TOP_ROWS, NONE),
          row(DeclarativeAggregate.class, Kind.OTHER_AGGREGATE, NONE, SMALL_BUFFER),
          row(ImperativeAggregate.class, Kind.OTHER_AGGREGATE, NONE));

  public Traits(Kind kind, Merge merge, Flag... flags) {
    this(kind, merge, Set.of(flags));
  }

  /** The row of a function, without its AggregateExpression. */
  public static Traits of(Expression function) {
    if (function instanceof HasTraits own) {
      return own.traits();
    }
    for (Row row : TABLE) {
      if (row.matches.test(function)) {
        return row.traits;
      }
    }
    return new Traits(Kind.UNKNOWN, NONE);
  }

  public boolean adds() {
    return flags.contains(ADDS);
  }

  public boolean smallBuffer() {
    return flags.contains(SMALL_BUFFER);
  }

  public boolean ignoresRepeats() {
    return flags.contains(IGNORES_REPEATS);
  }

  public boolean ignoresOrder() {
    return merge == ANY_ORDER || flags.contains(IGNORES_ORDER);
  }

  private static Row row(Class<?> type, Kind kind, Merge merge, Flag... flags) {
    return new Row(type::isInstance, new Traits(kind, merge, flags));
  }

  /** For an aggregate that not every version of Spark has. */
  private static Row row(String simpleName, Kind kind, Merge merge, Flag... flags) {
    String name = Sum.class.getPackageName() + "." + simpleName;
    return new Row(
        function -> function.getClass().getName().equals(name), new Traits(kind, merge, flags));
  }
}
