package dev.sash.time.slicing;

import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.memory.RowBuffer;
import dev.sash.memory.TaskPages;
import dev.sash.sliding.PagedRecords;
import dev.sash.sliding.TwoStacks;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * The slices of one window, and their merged buffers in amortised O(1) merges. All of it can spill.
 *
 * <p>Two stacks keep a buffer for each suffix of the window. Where a buffer grows with its rows, as
 * a list does, that is quadratic, so suffixes are kept only up to a limit and the slices before
 * them are merged one by one. For such a buffer that costs no more than reading the result.
 */
final class SliceQueue implements TwoStacks.Folds {
  private static final long SUFFIX_BYTES_ALWAYS_ALLOWED = 64L << 20;
  private static final int SUFFIX_BYTES_PER_SLICE_BYTE = 2;

  private static final int LAST_WINDOW = 0;
  private static final int BYTES = 1;

  private final AggregateDriver driver;
  private final TwoStacks stacks;
  private final InternalRow back;
  private final InternalRow total;

  private final RowBuffer slices;
  private final RowBuffer.Cursor slice;
  private final PagedRecords facts;
  private final PagedRecords.Cursor newest;
  private final PagedRecords.Cursor oldest;
  private long first;
  private long sliceBytes;

  private final RowBuffer suffixes;
  private final RowBuffer.Cursor suffix;
  private long shortestSuffix;
  private long suffixBytes;
  private long frontEnd;
  private boolean backIsEmpty;

  SliceQueue(AggregateDriver driver, TaskPages pages, int spillThreshold) {
    int fields = driver.layout().types().size();
    this.driver = driver;
    this.back = driver.newBuffer();
    this.total = driver.newBuffer();
    this.slices = new RowBuffer(pages, fields, spillThreshold);
    this.slice = slices.cursor();
    this.facts = new PagedRecords(pages, 2);
    this.newest = facts.cursor(true);
    this.oldest = facts.cursor(false);
    this.suffixes = new RowBuffer(pages, fields, spillThreshold);
    this.suffix = suffixes.cursor();
    this.stacks = new TwoStacks(this);
  }

  void add(UnsafeRow buffers, long lastWindow) {
    int offset = newest.seek(slices.size());
    newest.words()[offset + LAST_WINDOW] = lastWindow;
    newest.words()[offset + BYTES] = buffers.getSizeInBytes();
    sliceBytes += buffers.getSizeInBytes();
    slices.add(buffers);
  }

  /** Removes the slices that neither this window nor a later one holds. */
  void removeBefore(long window) {
    while (first < slices.size() && oldest.get(first, LAST_WINDOW) < window) {
      sliceBytes -= oldest.get(first++, BYTES);
    }
    slices.releaseBefore(first);
    facts.releaseBefore(first);
  }

  /** A buffer of all the slices, merged in time order, which may be used up. There must be one. */
  InternalRow total() {
    stacks.slide(first, slices.size());
    return total;
  }

  @Override
  public void clearBack() {
    backIsEmpty = true;
  }

  @Override
  public void appendToBack(long position) {
    if (backIsEmpty) {
      driver.restore(back, slice.at(position));
    } else {
      driver.merge(back, slice.at(position));
    }
    backIsEmpty = false;
  }

  @Override
  public void pushFront(long position, long depth) {
    if (depth == 0) {
      frontEnd = position + 1;
      shortestSuffix = suffixes.size();
      suffixes.releaseBefore(shortestSuffix);
      suffixBytes = 0;
    }
    if (suffixBytes > SUFFIX_BYTES_ALWAYS_ALLOWED + SUFFIX_BYTES_PER_SLICE_BYTE * sliceBytes) {
      return;
    }
    driver.restore(total, slice.at(position));
    if (depth > 0) {
      driver.merge(total, suffix.at(suffixes.size() - 1));
    }
    UnsafeRow stored = driver.store(total);
    suffixBytes += stored.getSizeInBytes();
    suffixes.add(stored);
  }

  @Override
  public void resultFromBack() {
    driver.restore(total, driver.store(back));
  }

  @Override
  public void resultFrom(long depth) {
    long kept = suffixes.size() - shortestSuffix;
    driver.restore(total, frontPart(depth, kept));
    for (long next = depth - 1; next >= kept - 1; next--) {
      driver.merge(total, frontPart(next, kept));
    }
    if (!backIsEmpty) {
      driver.merge(total, driver.store(back));
    }
  }

  /** The suffix of this depth if it was kept, and otherwise only its first slice. */
  private InternalRow frontPart(long depth, long kept) {
    return depth < kept ? suffix.at(shortestSuffix + depth) : slice.at(frontEnd - 1 - depth);
  }
}
