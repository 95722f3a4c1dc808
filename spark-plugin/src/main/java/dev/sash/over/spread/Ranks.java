package dev.sash.over.spread;

import dev.sash.function.Kind;
import dev.sash.function.Traits;
import dev.sash.over.call.Carried;
import dev.sash.over.spread.KeyCuts.Span;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;

/** The ranks of a whole key, in a task that has a part of it. */
final class Ranks {
  private Ranks() {}

  static Expression rewrite(WindowExpression call, RangeContext task) {
    Expression function = call.windowFunction();
    Kind kind = Traits.of(function).kind();
    Summaries summaries = task.summaries();
    if (kind.ranksPeersAlike() && task.peers().isPresent()) {
      return new Literal(valueOf(kind, task.peers().get(), summaries), function.dataType());
    }
    Object[] carry = {
      before(kind, task.range().first(), summaries), summaries.rows(0, summaries.size())
    };
    return Carried.window(call, new GenericInternalRow(carry));
  }

  /** Peers all have the same. */
  private static Object valueOf(Kind kind, Span peers, Summaries summaries) {
    long all = summaries.rows(0, summaries.size());
    long before = before(kind, peers.from(), summaries);
    if (kind == Kind.CUME_DIST) {
      return (double) summaries.rows(0, peers.to()) / all;
    } else if (kind == Kind.PERCENT_RANK) {
      return (double) before / Math.max(1, all - 1);
    }
    return Math.toIntExact(before + 1);
  }

  private static long before(Kind kind, int segment, Summaries summaries) {
    return kind == Kind.DENSE_RANK ? summaries.groupsBefore(segment) : summaries.rows(0, segment);
  }
}
