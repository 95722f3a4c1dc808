package dev.sash.over.batch;

import dev.sash.operator.Slots;
import dev.sash.over.frame.Piece;

/** Evaluates window functions over the frames of a batch. */
abstract class FunctionFrame {

  protected final long[] starts;
  protected final long[] ends;

  /** The rows of the frames. Without EXCLUDE, the one piece is from start to end. */
  protected final Piece[] pieces;

  protected final Slots results;
  protected final int field;

  /** The row of the batch that is being evaluated. After an exception, the row that caused it. */
  int index;

  protected FunctionFrame(FrameContext context) {
    starts = context.framing().starts;
    ends = context.framing().ends;
    pieces = context.framing().pieces();
    results = context.results();
    field = context.field();
  }

  /** Fills the results of the batch that starts at position {@code first}. */
  abstract void evaluate(long first, int count);

  /** The first row that later batches may read. */
  long firstNeeded() {
    return starts[index - 1];
  }
}
