package dev.sash.over.spread.carry;

import dev.sash.catalyst.Scala;
import dev.sash.over.spread.cut.KeyCuts;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.PercentRank;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** The ranks of a whole key, as arithmetic on the ranks within a task. */
public final class Ranks {
  private Ranks() {}

  public static boolean has(Expression function) {
    return function instanceof RowNumber || function instanceof NTile || heedsPeers(function);
  }

  static boolean heedsPeers(Expression function) {
    return function instanceof Rank
        || function instanceof DenseRank
        || function instanceof PercentRank
        || function instanceof CumeDist;
  }

  static Expression rewrite(WindowExpression call, Surroundings task) {
    Expression function = call.windowFunction();
    WindowSpecDefinition window = call.windowSpec();
    long before = task.rowsBefore();
    long all = task.allRows();
    if (function instanceof NTile tiles) {
      int buckets = (Integer) tiles.buckets().eval(InternalRow.empty());
      return tile(plus(new WindowExpression(new RowNumber(), window), before - 1), buckets, all);
    } else if (function instanceof RowNumber) {
      return cast(plus(call, before), DataTypes.IntegerType);
    }
    Strip strip = task.strip();
    Optional<KeyCuts.Span> peers = task.peers();
    if (function instanceof CumeDist) {
      Expression count = new Count(Scala.seqOf(number(1))).toAggregateExpression();
      return fraction(
          peers
              .map(span -> number(strip.rows(0, span.to())))
              .orElse(plus(new WindowExpression(count, window), before)),
          all);
    } else if (function instanceof DenseRank) {
      return cast(
          peers
              .map(span -> number(strip.groupsBefore(span.from()) + 1))
              .orElse(plus(call, strip.groupsBefore(task.stretch().first()))),
          DataTypes.IntegerType);
    }
    Expression rank =
        peers
            .map(span -> number(strip.rows(0, span.from()) + 1))
            .orElse(plus(new WindowExpression(new Rank(function.children()), window), before));
    return function instanceof Rank
        ? cast(rank, DataTypes.IntegerType)
        : fraction(plus(rank, -1), Math.max(1, all - 1));
  }

  /** The first buckets have one row more than the others. Rows are numbered from 0 here. */
  private static Expression tile(Expression row, int buckets, long all) {
    long size = all / buckets;
    long larger = all % buckets;
    Expression bucket =
        new If(
            new LessThan(row, number(larger * (size + 1))),
            new IntegralDivide(row, number(size + 1)),
            new IntegralDivide(plus(row, -larger), number(Math.max(1, size))));
    return cast(plus(bucket, 1), DataTypes.IntegerType);
  }

  private static Expression fraction(Expression part, long whole) {
    return new Divide(cast(part, DataTypes.DoubleType), cast(number(whole), DataTypes.DoubleType));
  }

  private static Expression plus(Expression value, long more) {
    return new Add(cast(value, DataTypes.LongType), number(more));
  }

  private static Expression cast(Expression value, DataType type) {
    return new Cast(value, type, Option.empty());
  }

  /**
   * A plain literal would become part of the generated code, and each task would compile its own.
   */
  private static Expression number(long value) {
    StructType type = new StructType().add("value", DataTypes.LongType, false);
    return new GetStructField(
        new Literal(new GenericInternalRow(new Object[] {value}), type), 0, Option.empty());
  }
}
