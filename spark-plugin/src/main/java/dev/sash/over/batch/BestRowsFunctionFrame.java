package dev.sash.over.batch;

import dev.sash.over.call.Call;
import dev.sash.sliding.MemoryBudget;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;

/**
 * For functions whose result only the best rows of a frame decide. The subclass keeps the rows'
 * values in order, and Spark's function is given just the winners.
 *
 * <p>Spark breaks a tie by the layout of a hash table or a heap, and promises nothing. A narrow
 * frame with a tie is rescanned to get that very answer, which costs about as much as keeping a
 * wide one in order. In a wide one the subclass's order decides.
 */
abstract class BestRowsFunctionFrame extends RemovingFunctionFrame {
  private static final int NARROW_ROWS = 64;
  private static final long DECLARATION_STEP_BYTES = 64 << 10;

  /** The objects that keep one value in order, beside the value. */
  private static final long ENTRY_BYTES = 96;

  protected final Fold fold;
  private final Expression key;
  private final MemoryBudget budget;
  private long bytes;
  private long declaredBytes;
  private boolean rescanned = true;

  BestRowsFunctionFrame(Call call, Expression key, FrameContext context) {
    super(call, key, context);
    this.fold = new Fold(List.of(call), context);
    this.key = context.bound(key);
    this.budget = context.pages().budget(call::describe);
  }

  /** Spark's order of a type's values. */
  static Comparator<Object> ascending(DataType type) {
    return TypeUtils.getInterpretedOrdering(type);
  }

  abstract void clearValues();

  /** Whether Spark's answer depends on how it breaks a tie. */
  abstract boolean isTied();

  /** Notes the winners, and says whether they are others than at the last call. */
  abstract boolean findWinners();

  /** Adds the noted winners to the fold. */
  abstract void foldWinners();

  /** A copy of the entering row's key, accounted until it is released. */
  final Object hold(long position) {
    Object value = InternalRow.copyValue(key.eval(enteringRow(position)));
    account(ENTRY_BYTES + Sizes.words(value) * Long.BYTES);
    return value;
  }

  final void release(Object value) {
    account(-ENTRY_BYTES - Sizes.words(value) * Long.BYTES);
  }

  @Override
  protected final void clear() {
    clearValues();
    account(-bytes);
  }

  @Override
  protected final void write(boolean changed) {
    if (changed && end - start <= NARROW_ROWS && isTied()) {
      fold.rescan(pieces, index);
      rescanned = true;
    } else if (changed && (findWinners() || rescanned)) {
      fold.clear();
      foldWinners();
      fold.evaluate();
      rescanned = false;
    }
    fold.write(results, field);
  }

  /** After a rescan, the winner of a growing frame may be an old row. */
  @Override
  public final long firstNeeded() {
    return end - start <= NARROW_ROWS || rescanned ? start : super.firstNeeded();
  }

  private void account(long change) {
    bytes += change;
    if (Math.abs(bytes - declaredBytes) > DECLARATION_STEP_BYTES) {
      declaredBytes = bytes;
      budget.resize(bytes);
    }
  }
}
