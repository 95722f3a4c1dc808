package dev.sash.over.totals;

import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the results of keys that fit in a word, which spares building and hashing a row for
 * them. It is public for generated code.
 */
public final class RecentKeys {
  /** The word of a key that has none. It is never remembered. */
  public static final long NO_WORD = Long.MIN_VALUE;

  private static final int BITS = 12;

  private final long[] words = new long[1 << BITS];
  private final @Nullable UnsafeRow[] results = new UnsafeRow[1 << BITS];

  /** A short string's bytes, and its length in the last byte. */
  public static long wordOf(UTF8String text) {
    return text.numBytes() < Long.BYTES ? text.getPrefix() | text.numBytes() : NO_WORD;
  }

  public @Nullable UnsafeRow get(long word) {
    return words[slot(word)] == word ? results[slot(word)] : null;
  }

  public void put(long word, UnsafeRow found) {
    if (word != NO_WORD) {
      words[slot(word)] = word;
      results[slot(word)] = found;
    }
  }

  private static int slot(long word) {
    return (int) (((word ^ (word >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - BITS));
  }
}
