package dev.sash.column;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Longs as their least, and each one's distance from it in the fewest of 0, 1, 2, 4 or 8 bytes. */
final class NarrowWords {
  static final int HEADER_BYTES = 2 + Long.BYTES;

  private NarrowWords() {}

  /** A null's word must not widen the range, and is written as anything. */
  static void write(long[] words, boolean @Nullable [] nulls, int count, ByteBuffer target) {
    int first = 0;
    while (nulls != null && first < count - 1 && nulls[first]) {
      first++;
    }
    long sample = words[first];
    long least = sample;
    long greatest = sample;
    long differing = 0;
    for (int row = first; row < count; row++) {
      long word = nulls != null && nulls[row] ? sample : words[row];
      least = Math.min(least, word);
      greatest = Math.max(greatest, word);
      differing |= word ^ sample;
    }
    // Whole seconds and the like agree in their lowest bits.
    int shift = Long.numberOfTrailingZeros(differing) % Long.SIZE;
    int bits = Long.SIZE - Long.numberOfLeadingZeros((greatest - least) >>> shift);
    int width = bits == 0 ? 0 : Integer.highestOneBit(2 * ((bits + 7) / Byte.SIZE) - 1);
    target.put((byte) width).put((byte) shift).putLong(least);
    int at = target.position();
    if (width == Byte.BYTES) {
      for (int row = 0; row < count; row++) {
        target.put(at + row, (byte) ((words[row] - least) >>> shift));
      }
    } else if (width == Short.BYTES) {
      for (int row = 0; row < count; row++) {
        target.putShort(at + row * Short.BYTES, (short) ((words[row] - least) >>> shift));
      }
    } else if (width == Integer.BYTES) {
      for (int row = 0; row < count; row++) {
        target.putInt(at + row * Integer.BYTES, (int) ((words[row] - least) >>> shift));
      }
    } else if (width == Long.BYTES) {
      target.asLongBuffer().put(words, 0, count);
    }
    target.position(at + count * width);
  }

  static void read(ByteBuffer source, int count, long[] words) {
    int width = source.get();
    int shift = source.get();
    long least = source.getLong();
    int at = source.position();
    if (width == 0) {
      Arrays.fill(words, 0, count, least);
    } else if (width == Byte.BYTES) {
      for (int row = 0; row < count; row++) {
        words[row] = least + ((source.get(at + row) & 0xFFL) << shift);
      }
    } else if (width == Short.BYTES) {
      for (int row = 0; row < count; row++) {
        words[row] = least + ((source.getShort(at + row * Short.BYTES) & 0xFFFFL) << shift);
      }
    } else if (width == Integer.BYTES) {
      for (int row = 0; row < count; row++) {
        words[row] = least + ((source.getInt(at + row * Integer.BYTES) & 0xFFFFFFFFL) << shift);
      }
    } else {
      source.asLongBuffer().get(words, 0, count);
    }
    source.position(at + count * width);
  }
}
