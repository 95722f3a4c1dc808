package dev.sash.over.batch;

import dev.sash.over.frame.CurrentPartition;
import dev.sash.over.frame.Piece;
import dev.sash.sliding.RangeFolds;

/** An aggregate over frames that vary, in O(log width), from a tree of its partition's folds. */
final class TreeFunctionFrame extends FunctionFrame {
  /** The state of one call, whose items are the held rows. */
  interface Accumulator extends RangeFolds.Fold {
    /** Writes to the row that the results are on. */
    void writeResult();
  }

  private final Accumulator accumulator;
  private final RangeFolds tree;
  private final CurrentPartition partition;
  private final VisitingOrder order;

  TreeFunctionFrame(Accumulator accumulator, FrameContext context) {
    super(context);
    this.accumulator = accumulator;
    this.tree = new RangeFolds(context.pages(), accumulator);
    this.partition = context.framing().currentPartition();
    this.order = new VisitingOrder(starts, ends);
  }

  @Override
  public void evaluate(long first, int count) {
    index = 0;
    while (index < count) {
      if (partition.moveTo(first + index)) {
        tree.build(partition.start(), partition.end());
      }
      evaluateRows(index, (int) Math.min(count, partition.end() - first));
    }
  }

  /** Rows of one partition. If some fail, the first is reported, and those before it are done. */
  private void evaluateRows(int from, int to) {
    int[] rows = order.of(from, to);
    RuntimeException failure = null;
    index = to;
    for (int place = 0; place < to - from; place++) {
      int row = rows[place];
      if (row < index) {
        try {
          evaluateRow(row);
        } catch (RuntimeException cause) {
          failure = cause;
          index = row;
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void evaluateRow(int row) {
    accumulator.clear();
    for (Piece piece : pieces) {
      tree.add(piece.starts[row], piece.ends[row]);
    }
    results.at(row);
    accumulator.writeResult();
  }
}
