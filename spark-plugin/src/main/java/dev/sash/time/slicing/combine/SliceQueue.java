package dev.sash.time.slicing.combine;

import dev.sash.sliding.NumberedQueue;
import dev.sash.sliding.TwoStacks;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;

/**
 * The slices of one window, and their merged buffers in amortised O(1) merges.
 *
 * <p>Two stacks keep a buffer for each suffix of the window. Where a buffer grows with its rows, as
 * a list does, that is quadratic, so suffixes are kept only up to a limit and the slices before
 * them are merged one by one. For such a buffer that costs no more than reading the result.
 */
final class SliceQueue implements TwoStacks.Folds {
  private static final long SUFFIX_BYTES_ALWAYS_ALLOWED = 64L << 20;
  private static final int SUFFIX_BYTES_PER_SLICE_BYTE = 2;

  private record Slice(UnsafeRow buffers, long lastWindow) {}

  private final NumberedQueue<Slice> slices = new NumberedQueue<>();
  private final List<UnsafeRow> suffixes = new ArrayList<>();
  private final SliceMemory memory;
  private final Accumulator back;
  private final Accumulator total;
  private final TwoStacks stacks;
  private long suffixBytes;
  private long frontEnd;
  private boolean backIsEmpty;

  SliceQueue(List<AggregateFunction> functions, SliceMemory memory) {
    this.memory = memory;
    this.back = new Accumulator(functions);
    this.total = new Accumulator(functions);
    this.stacks = new TwoStacks(this);
  }

  boolean isEmpty() {
    return slices.first() == slices.end();
  }

  /** Takes over the row. */
  void add(UnsafeRow buffers, long lastWindow) {
    long bytes = SliceMemory.sizeOf(buffers);
    if (!memory.tryHold(bytes)) {
      keepSuffixes(0);
      memory.hold(bytes);
    }
    slices.add(new Slice(buffers, lastWindow));
  }

  /** Removes the slices that neither this window nor a later one holds. */
  void removeBefore(long window) {
    while (!isEmpty() && slices.get(slices.first()).lastWindow < window) {
      memory.release(SliceMemory.sizeOf(slices.removeFirst().buffers));
    }
    keepSuffixes(Math.max(0, frontEnd - slices.first()));
  }

  /** All the slices, merged in time order. There must be one. */
  Accumulator total() {
    stacks.slide(slices.first(), slices.end());
    return total;
  }

  private void keepSuffixes(long count) {
    while (suffixes.size() > count) {
      long bytes = SliceMemory.sizeOf(suffixes.remove(suffixes.size() - 1));
      suffixBytes -= bytes;
      memory.release(bytes);
    }
  }

  @Override
  public void clearBack() {
    backIsEmpty = true;
  }

  @Override
  public void appendToBack(long position) {
    UnsafeRow buffers = slices.get(position).buffers;
    if (backIsEmpty) {
      back.startWith(buffers);
    } else {
      back.merge(buffers);
    }
    backIsEmpty = false;
  }

  @Override
  public void pushFront(long position, long depth) {
    frontEnd = position + depth + 1;
    if (depth != suffixes.size()) {
      return;
    }
    total.startWith(slices.get(position).buffers);
    if (depth > 0) {
      total.merge(suffixes.get(suffixes.size() - 1));
    }
    UnsafeRow suffix = total.stored();
    long bytes = SliceMemory.sizeOf(suffix);
    long allowed =
        SUFFIX_BYTES_ALWAYS_ALLOWED + SUFFIX_BYTES_PER_SLICE_BYTE * (memory.held() - suffixBytes);
    if (suffixBytes + bytes <= allowed && memory.tryHold(bytes)) {
      suffixes.add(suffix.copy());
      suffixBytes += bytes;
    }
  }

  @Override
  public void resultFromBack() {
    total.startWith(back.stored());
  }

  @Override
  public void resultFrom(long depth) {
    long position = frontEnd - 1 - depth;
    long firstSuffix = frontEnd - suffixes.size();
    total.startWith(frontPart(position, firstSuffix));
    while (++position <= Math.min(firstSuffix, frontEnd - 1)) {
      total.merge(frontPart(position, firstSuffix));
    }
    if (!backIsEmpty) {
      total.merge(back.stored());
    }
  }

  /** The longest suffix stands for its own slice and all the later ones of the front. */
  private UnsafeRow frontPart(long position, long firstSuffix) {
    return position == firstSuffix
        ? suffixes.get(suffixes.size() - 1)
        : slices.get(position).buffers;
  }
}
