package dev.sash.column;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.commons.math3.util.ArithmeticUtils;
import org.jspecify.annotations.Nullable;

/**
 * Longs as their least, a step, and each one's number of steps from the least in the fewest bits.
 * The bytes are followed by at least a word of anything, since values are read by whole words.
 */
final class NarrowWords {

  /** More would not fit in a word beside the seven bits that can come before them. */
  private static final int MOST_BITS = Long.SIZE - Byte.SIZE;

  private static final int SAMPLES = 16;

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
    int shift = Long.numberOfTrailingZeros(differing) % Long.SIZE;
    int bits = bitsOf((greatest - least) >>> shift);
    if (bits > MOST_BITS) {
      target.put((byte) Long.SIZE).asLongBuffer().put(words, 0, count);
      target.position(target.position() + count * Long.BYTES);
      return;
    }
    long odd =
        bits > Short.SIZE && count > 2 * SAMPLES
            ? likelyFactor(words, nulls, count, least, shift)
            : 1;
    if (odd > 1) {
      int fewer = bitsOfSteps(words, nulls, count, least, shift, inverse(odd));
      odd = fewer < bits ? odd : 1;
      bits = Math.min(bits, fewer);
    }
    target.put((byte) bits).putLong(least);
    if (bits > 0) {
      target.putLong(odd << shift);
      pack(words, count, least, shift, inverse(odd), bits, target);
    }
  }

  static void read(ByteBuffer source, int count, long[] words) {
    int bits = source.get();
    if (bits == Long.SIZE) {
      source.asLongBuffer().get(words, 0, count);
    } else if (bits == 0) {
      Arrays.fill(words, 0, count, source.getLong());
    } else {
      long least = source.getLong();
      long step = source.getLong();
      int start = source.position();
      long mask = (1L << bits) - 1;
      for (int row = 0, bit = 0; row < count; row++, bit += bits) {
        long steps = bitsAt(source, start + (bit >>> 3)) >>> (bit & 7) & mask;
        words[row] = least + steps * step;
      }
    }
    source.position(source.position() + ByteValues.wordsFor(count * bits));
  }

  private static void pack(
      long[] words, int count, long least, int shift, long inverse, int bits, ByteBuffer target) {
    int at = target.position();
    long mask = (1L << bits) - 1;
    long pending = 0;
    for (int row = 0, filled = 0; row < count; row++) {
      pending |= (((words[row] - least) >>> shift) * inverse & mask) << filled;
      putBits(target, at, pending);
      filled += bits;
      at += filled >>> 3;
      pending >>>= filled & -Byte.SIZE;
      filled &= 7;
    }
    target.position(target.position() + ByteValues.wordsFor(count * bits));
  }

  /** The odd factor that some of the distances share, as times in whole seconds do. */
  private static long likelyFactor(
      long[] words, boolean @Nullable [] nulls, int count, long least, int shift) {
    long factor = 0;
    for (int row = 0; row < count && factor != 1; row += count / SAMPLES) {
      if (nulls == null || !nulls[row]) {
        factor = ArithmeticUtils.gcd(factor, (words[row] - least) >>> shift);
      }
    }
    return factor == 0 ? 1 : factor >>> Long.numberOfTrailingZeros(factor);
  }

  /**
   * Multiplying by an odd number's inverse divides its multiples. Other numbers become large, and
   * still come back when they are multiplied by it.
   */
  private static int bitsOfSteps(
      long[] words, boolean @Nullable [] nulls, int count, long least, int shift, long inverse) {
    long all = 0;
    for (int row = 0; row < count; row++) {
      all |= nulls != null && nulls[row] ? 0 : ((words[row] - least) >>> shift) * inverse;
    }
    return bitsOf(all);
  }

  /** Modulo 2 to the 64th, by Newton's method, which doubles the right bits in each step. */
  private static long inverse(long odd) {
    long inverse = odd;
    while (odd * inverse != 1) {
      inverse *= 2 - odd * inverse;
    }
    return inverse;
  }

  /** Bits lie in the order of their bytes, so that a value can be read at any byte. */
  static long bitsAt(ByteBuffer source, int at) {
    return ByteValues.littleEndian(source.getLong(at));
  }

  static void putBits(ByteBuffer target, int at, long bits) {
    target.putLong(at, ByteValues.littleEndian(bits));
  }

  static int bitsOf(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }
}
