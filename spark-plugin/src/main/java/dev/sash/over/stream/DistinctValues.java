package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.function.Kind;
import dev.sash.function.Traits;
import dev.sash.over.batch.Collected;
import dev.sash.over.call.Call;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import dev.sash.stream.paged.ValueTree;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * DISTINCT and COLLECT_SET from a tree of the frame's values. A count is the tree's size, a set is
 * made of its values, and any other aggregate is merged from a buffer in each node.
 */
final class DistinctValues extends MovingFunction implements ValueTree.Summariser {
  private final ArgumentTree values;
  private final boolean counts;
  private final boolean collects;
  private final List<Expression> arguments;
  private final Regrouping folds;
  private final InternalRow buffer;
  private final Rescan inRowOrder;

  /** The tree is in the order of its values, not of their rows. */
  static boolean accepts(Call call) {
    if (call.frame().onlyGrows()) {
      return call.distinct() && call.kind() == Kind.COUNT;
    }
    return Collected.isSqlSet(call.function())
        || (call.distinct() && call.traits().merge() == Traits.Merge.ANY_ORDER);
  }

  DistinctValues(StreamCall call, PagedLog rows, KeyState state) {
    super(call, rows, state);
    Expression function = call.function();
    counts = call.traits().kind() == Kind.COUNT;
    collects = call.traits().kind() == Kind.SET;
    arguments = Scala.list(function.children());
    folds =
        new Regrouping(
            List.of(new StreamCall(call.method(), function, null, false, call.column())));
    buffer = folds.driver.newBuffer();
    values = new ArgumentTree(call, state, counts || collects ? null : folds.storedType());
    inRowOrder = new Rescan(List.of(call), rows);
  }

  @Override
  void change(InternalRow row, int sign) {
    if (!counts || arguments.stream().allMatch(argument -> argument.eval(row) != null)) {
      values.change(row, sign);
    }
  }

  @Override
  void write(long row, @Nullable Object[] output) {
    long size = values.tree.size(true);
    if (counts) {
      output[call.column()] = size;
    } else if (collects) {
      folds.driver.initialize(buffer);
      for (long rank = 0; rank < size; rank++) {
        folds.driver.update(buffer, values.asRow(values.tree.select(rank, true)));
      }
      folds.write(buffer, output);
    } else if (!folds.writeIfSound(this::merged, output)) {
      inRowOrder.evaluate(row, from.value, to.value, output);
    }
  }

  private InternalRow merged() {
    folds.driver.restore(buffer, values.tree.summary(this));
    return buffer;
  }

  @Override
  public InternalRow ofValues(List<InternalRow> distinct) {
    folds.driver.initialize(buffer);
    distinct.forEach(each -> folds.driver.update(buffer, values.asRow(each)));
    return folds.stored(buffer);
  }

  @Override
  public InternalRow ofSummaries(List<InternalRow> summaries) {
    folds.driver.initialize(buffer);
    summaries.forEach(each -> folds.driver.merge(buffer, each));
    return folds.stored(buffer);
  }
}
