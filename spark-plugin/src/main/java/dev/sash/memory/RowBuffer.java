package dev.sash.memory;

import dev.sash.sliding.NumberedQueue;
import dev.sash.sliding.Pages;
import dev.sash.sliding.Pages.Page;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Unsafe rows by position, for an operator that reads each as soon as it has added it. A page holds
 * rows from its start, and from its end backwards one word for each: the row's offset and size.
 */
public final class RowBuffer {
  private static final class Block {
    final Page page;
    final long first;
    int rows;

    Block(Page page, long first) {
      this.page = page;
      this.first = first;
    }
  }

  private final TaskPages pages;
  private final int fields;
  private final int spillThreshold;
  private final NumberedQueue<Block> blocks = new NumberedQueue<>();
  private @Nullable Block last;
  private long[] words = {};
  private int usedWords;
  private int directory;
  private long size;

  /** The rows before this position are released or were spilled for the threshold's sake. */
  private long firstCounted;

  private long blockLimit;

  /** Besides under memory pressure, it spills when it holds {@code spillThreshold} rows. */
  public RowBuffer(TaskPages pages, int fields, int spillThreshold) {
    this.pages = pages;
    this.fields = fields;
    this.spillThreshold = Math.max(1, spillThreshold);
  }

  /** How many rows were ever added. */
  public long size() {
    return size;
  }

  public void add(UnsafeRow row) {
    int bytes = row.getSizeInBytes();
    int rowWords = (bytes + 7) >>> 3;
    if (usedWords + rowWords >= directory || size == blockLimit) {
      startBlock(rowWords + 1);
    }
    Object base = row.getBaseObject();
    long address = row.getBaseOffset();
    // For the few words of a usual row, a loop is quicker than a call of copyMemory.
    for (int word = 0; word < rowWords; word++) {
      words[usedWords + word] = Platform.getLong(base, address + (long) word * Long.BYTES);
    }
    words[--directory] = (long) usedWords << 32 | bytes;
    usedWords += rowWords;
    size++;
  }

  public void releaseBefore(long position) {
    while (blocks.first() + 1 < blocks.end() && blocks.get(blocks.first() + 1).first <= position) {
      blocks.removeFirst().page.free();
    }
    firstCounted = Math.max(firstCounted, position);
  }

  public Cursor cursor() {
    return new Cursor();
  }

  private void startBlock(int neededWords) {
    if (last != null) {
      last.rows = words.length - directory;
      last.page.unpin();
    }
    if (size - firstCounted >= spillThreshold) {
      pages.spillNow();
      firstCounted = size;
    }
    int usual = (int) Math.min(Pages.WORDS, (long) neededWords * spillThreshold);
    last = new Block(pages.allocate(Math.max(usual, neededWords)), size);
    blocks.add(last);
    words = last.page.pin(true);
    usedWords = 0;
    directory = words.length;
    blockLimit = size + spillThreshold;
  }

  /** Reads any held row, and is quickest near the last one that it read. */
  public final class Cursor {
    private final UnsafeRow row = new UnsafeRow(fields);
    private @Nullable Block block;
    private long[] blockWords = {};
    private long first;
    private long end;

    /** The row, valid until this cursor moves. */
    public UnsafeRow at(long position) {
      if (position >= end || position < first) {
        turnTo(position);
      }
      long entry = blockWords[blockWords.length - 1 - (int) (position - first)];
      row.pointTo(
          blockWords, Platform.LONG_ARRAY_OFFSET + (entry >>> 32) * Long.BYTES, (int) entry);
      return row;
    }

    private void turnTo(long position) {
      long low = blocks.first();
      for (long high = blocks.end() - 1; low < high; ) {
        long middle = (low + high + 1) >>> 1;
        if (blocks.get(middle).first <= position) {
          low = middle;
        } else {
          high = middle - 1;
        }
      }
      Block found = blocks.get(low);
      if (position < found.first || position >= size) {
        throw new IllegalStateException("Row " + position + " is not held");
      }
      if (found != block) {
        if (block != null) {
          block.page.unpin();
        }
        block = found;
        blockWords = found.page.pin(false);
      }
      first = found.first;
      end = found == last ? size : first + found.rows;
    }
  }
}
