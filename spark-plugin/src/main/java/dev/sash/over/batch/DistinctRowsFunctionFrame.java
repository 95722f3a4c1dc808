package dev.sash.over.batch;

import dev.sash.operator.Argument;
import dev.sash.over.call.Call;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Literal;

/**
 * COLLECT_SET, and any aggregate with DISTINCT, in O(distinct values): Spark's function is given
 * only each value's first row in the frame.
 */
final class DistinctRowsFunctionFrame extends RemovingFunctionFrame {
  private final Fold fold;
  private final boolean isSet;

  private final FirstRows[] firsts;
  private long newest;
  private boolean valuesChanged;
  private boolean endedInRepeat;

  static boolean accepts(Call call) {
    return call.distinct() || Collected.isSqlSet(call.function());
  }

  DistinctRowsFunctionFrame(Call call, FrameContext context) {
    super(
        call.withoutDistinct(),
        call.distinct() ? Literal.TrueLiteral() : Collected.marker(call),
        context);
    // Several pieces may each have a value.
    fold = new Fold(List.of(pieces.length == 1 ? call.withoutDistinct() : call), context);
    isSet = !call.distinct();
    firsts = new FirstRows[pieces.length];
    Arrays.setAll(firsts, each -> new FirstRows(call, context));
  }

  @Override
  protected void add(Argument value, long position) {
    newest = position;
    valuesChanged |= firsts[piece].add(enteringRow(position), position);
  }

  @Override
  protected void remove(Argument value, long position) {
    valuesChanged |= firsts[piece].remove(leavingRow(position));
  }

  @Override
  protected void clear() {
    for (FirstRows each : firsts) {
      each.clear();
    }
    valuesChanged = true;
  }

  /**
   * A set does not depend on the order of its rows. Its elements' order depends on the size of a
   * table, which a repeat after the last new value may double, so such a row is given too.
   */
  @Override
  protected void write(boolean changed) {
    boolean endsInRepeat = isSet && firsts.length == 1 && firsts[0].endsBefore(newest);
    if (isSet ? valuesChanged || endsInRepeat != endedInRepeat : changed) {
      fold.clear();
      for (FirstRows each : firsts) {
        each.addTo(fold);
      }
      if (endsInRepeat) {
        fold.add(newest);
      }
      fold.evaluate();
      valuesChanged = false;
      endedInRepeat = endsInRepeat;
    }
    fold.write(results, field);
  }
}
