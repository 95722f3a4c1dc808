package dev.sash.custom.exec;

import dev.sash.sliding.Pages;
import dev.sash.sliding.Pages.Page;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * A window's aggregates in pages that may spill: what they were when it was parked, and the
 * positions of the rows that it has accepted since.
 */
final class ParkedWindow {
  private static final int WORDS_OF_RUNS = 128;

  private final Pages pages;
  private final long firstPosition;
  private final List<Page> earlierRuns = new ArrayList<>(0);
  private @Nullable Page snapshot;
  private int snapshotBytes;

  /** The start and the end of each run of positions. A sliding window has just one. */
  private long[] runs = new long[2];

  private int usedWords;

  /** Without a stored row, the aggregates have had no rows. */
  ParkedWindow(Pages pages, @Nullable UnsafeRow stored, long firstPosition) {
    this.pages = pages;
    this.firstPosition = firstPosition;
    if (stored != null) {
      snapshotBytes = stored.getSizeInBytes();
      snapshot = pages.allocate(Math.max(1, snapshotBytes / Long.BYTES));
      stored.writeToMemory(snapshot.pin(true), Platform.LONG_ARRAY_OFFSET);
      snapshot.unpin();
    }
  }

  /** It needs no row before this one. */
  long firstPosition() {
    return firstPosition;
  }

  void accept(long position) {
    if (usedWords > 0 && runs[usedWords - 1] == position) {
      runs[usedWords - 1]++;
      return;
    }
    if (usedWords == WORDS_OF_RUNS) {
      Page page = pages.allocate(WORDS_OF_RUNS);
      System.arraycopy(runs, 0, page.pin(true), 0, WORDS_OF_RUNS);
      page.unpin();
      earlierRuns.add(page);
      usedWords = 0;
    } else if (usedWords == runs.length) {
      runs = Arrays.copyOf(runs, 2 * usedWords);
    }
    runs[usedWords++] = position;
    runs[usedWords++] = position + 1;
  }

  /** The stored row, valid until {@link #free}. */
  @Nullable UnsafeRow snapshot(int fields) {
    if (snapshot == null) {
      return null;
    }
    UnsafeRow stored = new UnsafeRow(fields);
    stored.pointTo(snapshot.pin(false), Platform.LONG_ARRAY_OFFSET, snapshotBytes);
    return stored;
  }

  void forEachPosition(LongConsumer action) {
    for (Page page : earlierRuns) {
      forEachIn(page.pin(false), WORDS_OF_RUNS, action);
      page.unpin();
    }
    forEachIn(runs, usedWords, action);
  }

  void free() {
    earlierRuns.forEach(Page::free);
    if (snapshot != null) {
      snapshot.free();
    }
  }

  private static void forEachIn(long[] runs, int words, LongConsumer action) {
    for (int word = 0; word < words; word += 2) {
      for (long position = runs[word]; position < runs[word + 1]; position++) {
        action.accept(position);
      }
    }
  }
}
