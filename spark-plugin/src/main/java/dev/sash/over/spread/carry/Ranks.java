package dev.sash.over.spread.carry;

import dev.sash.over.function.Carried;
import dev.sash.over.spread.cut.KeyCuts.Span;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.PercentRank;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;

/** The ranks of a whole key, in a task that has a part of it. */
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
    Strip strip = task.strip();
    if (heedsPeers(function) && task.peers().isPresent()) {
      return new Literal(valueOf(function, task.peers().get(), strip), function.dataType());
    }
    Object[] carry = {before(function, task.stretch().first(), strip), strip.rows(0, strip.size())};
    return Carried.window(call, new GenericInternalRow(carry));
  }

  /** Peers all have the same. */
  private static Object valueOf(Expression function, Span peers, Strip strip) {
    long all = strip.rows(0, strip.size());
    long before = before(function, peers.from(), strip);
    if (function instanceof CumeDist) {
      return (double) strip.rows(0, peers.to()) / all;
    } else if (function instanceof PercentRank) {
      return (double) before / Math.max(1, all - 1);
    }
    return Math.toIntExact(before + 1);
  }

  private static long before(Expression function, int segment, Strip strip) {
    return function instanceof DenseRank ? strip.groupsBefore(segment) : strip.rows(0, segment);
  }
}
