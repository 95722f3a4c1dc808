package dev.sash.over.function;

/** Evaluates window functions over the frames of a batch. */
public abstract class FunctionFrame {
  /** How many values the collections that one function makes for a batch may hold together. */
  private static final long VALUES_PER_BATCH = 1 << 18;

  protected final long[] starts;
  protected final long[] ends;
  protected final Slots results;
  protected final int field;

  /** The row of the batch that is being evaluated. After an exception, the row that caused it. */
  public int index;

  protected FunctionFrame(FrameContext context) {
    starts = context.framing().starts;
    ends = context.framing().ends;
    results = context.results();
    field = context.field();
  }

  /** Fills the results of the batch that starts at position {@code first}. */
  public abstract void evaluate(long first, int count);

  /** The first row that later batches may read. */
  public long firstNeeded() {
    return starts[index - 1];
  }

  /** For how many of a batch's rows, whose frames are found, it can hold results: at least one. */
  public int affordableRows(int count) {
    return count;
  }

  /**
   * For collections. Each has at most the values of the last one, whose frame ended at {@code
   * lastEnd}, and one for each row that has entered since. Rows with one frame share theirs.
   */
  protected final int affordableRows(int count, long lastValues, long lastEnd) {
    long values = 0;
    for (int row = 1; row < count; row++) {
      if (starts[row] != starts[row - 1] || ends[row] != ends[row - 1]) {
        long kept = starts[row] < lastEnd ? lastValues : 0;
        values += kept + ends[row] - Math.max(lastEnd, starts[row]);
        if (values > VALUES_PER_BATCH) {
          return row;
        }
      }
    }
    return count;
  }
}
