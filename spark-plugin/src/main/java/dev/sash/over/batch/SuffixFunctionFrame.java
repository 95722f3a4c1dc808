package dev.sash.over.batch;

import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.memory.BatchBuffer;
import dev.sash.over.call.Call;
import dev.sash.sliding.MemoryBudget;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * A {@link Carried} aggregate over frames that run to the end of the one partition. A frame's
 * buffer is its first row merged with the next frame's, so they are made backwards. Only every
 * block's first is kept, and a block's others are made again when the frames come to it.
 */
final class SuffixFunctionFrame extends FunctionFrame {
  private static final int BLOCK = 256;

  private final AggregateDriver driver;
  private final AggregateDriver.Results result;
  private final BatchBuffer.Cursor rows;
  private final MemoryBudget budget;
  private final InternalRow buffer;
  private final InternalRow carry;
  private final InternalRow[] ofRows = new InternalRow[BLOCK + 1];

  /** The stored buffer from each block's first row on. It is empty until the end is known. */
  private InternalRow[] ofBlocks = {};

  private long blockBytes;
  private int block = -1;

  SuffixFunctionFrame(Call call, FrameContext context) {
    super(context);
    driver = context.driver(java.util.List.of(call));
    result = driver.results(field);
    rows = context.rows().cursor();
    budget = context.pages().budget(call::describe);
    buffer = driver.newBuffer();
    carry = call.carry().orElseThrow();
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      long end = ends[index];
      long start = Math.min(starts[index], end);
      if (ofBlocks.length == 0) {
        foldBlocks(end);
      }
      if (start / BLOCK != block) {
        block = (int) (start / BLOCK);
        foldRows((long) block * BLOCK, end);
      }
      driver.restore(buffer, ofRows[(int) (start % BLOCK)]);
      result.write(buffer, results.at(index));
    }
  }

  /** A later frame may start in the middle of a block that is still to be folded. */
  @Override
  public long firstNeeded() {
    return (long) block * BLOCK;
  }

  private void foldBlocks(long end) {
    ofBlocks = new InternalRow[(int) (end / BLOCK) + 2];
    ofBlocks[ofBlocks.length - 1] = carry;
    for (int each = ofBlocks.length - 2; each > 0; each--) {
      long first = (long) each * BLOCK;
      UnsafeRow stored = fold(first, Math.min(first + BLOCK, end), ofBlocks[each + 1]);
      ofBlocks[each] = stored;
      blockBytes += stored.getSizeInBytes();
      budget.resize(blockBytes);
    }
  }

  private void foldRows(long first, long end) {
    int size = (int) Math.min(BLOCK, end - first);
    long bytes = blockBytes;
    ofRows[size] = ofBlocks[block + 1];
    for (int row = size - 1; row >= 0; row--) {
      UnsafeRow stored = fold(first + row, first + row + 1, ofRows[row + 1]);
      ofRows[row] = stored;
      bytes += stored.getSizeInBytes();
    }
    budget.resize(bytes);
  }

  private UnsafeRow fold(long from, long to, InternalRow later) {
    driver.initialize(buffer);
    for (long position = from; position < to; position++) {
      driver.update(buffer, rows.at(position));
    }
    driver.merge(buffer, later);
    return driver.store(buffer).copy();
  }
}
