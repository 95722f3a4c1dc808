package dev.sash.over.spread.carry;

import dev.sash.function.Kind;
import dev.sash.function.Traits;
import dev.sash.over.function.Carried;
import dev.sash.over.spread.cut.KeyCuts.Span;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;

/** The ranks of a whole key, in a task that has a part of it. */
final class Ranks {
  private Ranks() {}

  static Expression rewrite(WindowExpression call, Surroundings task) {
    Expression function = call.windowFunction();
    Kind kind = Traits.of(function).kind();
    Strip strip = task.strip();
    if (kind.ranksPeersAlike() && task.peers().isPresent()) {
      return new Literal(valueOf(kind, task.peers().get(), strip), function.dataType());
    }
    Object[] carry = {before(kind, task.stretch().first(), strip), strip.rows(0, strip.size())};
    return Carried.window(call, new GenericInternalRow(carry));
  }

  /** Peers all have the same. */
  private static Object valueOf(Kind kind, Span peers, Strip strip) {
    long all = strip.rows(0, strip.size());
    long before = before(kind, peers.from(), strip);
    if (kind == Kind.CUME_DIST) {
      return (double) strip.rows(0, peers.to()) / all;
    } else if (kind == Kind.PERCENT_RANK) {
      return (double) before / Math.max(1, all - 1);
    }
    return Math.toIntExact(before + 1);
  }

  private static long before(Kind kind, int segment, Strip strip) {
    return kind == Kind.DENSE_RANK ? strip.groupsBefore(segment) : strip.rows(0, segment);
  }
}
