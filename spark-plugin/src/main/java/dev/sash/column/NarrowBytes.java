package dev.sash.column;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Text of few letters, such as hashes, UUIDs and numbers, as each letter's place in its alphabet.
 * LZ4 works hard on such text and saves nothing.
 *
 * <p>The first byte is the size of the alphabet, or zero if the bytes follow as they are. Then
 * every eight letters take as many bytes as one takes bits, and the alphabet comes last.
 */
final class NarrowBytes {
  /** Longer values are few in a block, and are not worth a second copy in memory. */
  private static final int MOST_BYTES = 1 << 20;

  /** Text with more letters has words, which compression finds only in whole bytes. */
  private static final int MOST_LETTERS = 32;

  private static final int SAMPLE_BYTES = 256;
  private static final int BYTE_VALUES = 1 << Byte.SIZE;

  private final byte[] places = new byte[BYTE_VALUES];
  private final byte[] alphabet = new byte[BYTE_VALUES];
  private ByteBuffer wide = ByteBuffer.allocate(0);

  /**
   * Narrows the bytes that end at the buffer's position, where that pays. The byte at {@code
   * header} is left free for this, and they follow it. A word after them may be overwritten.
   */
  void narrow(ByteBuffer buffer, int header) {
    int start = header + 1;
    int length = buffer.position() - start;
    int letters =
        length >= SAMPLE_BYTES
                && length <= MOST_BYTES
                && findAlphabet(buffer, start, SAMPLE_BYTES) <= MOST_LETTERS
            ? findAlphabet(buffer, start, length)
            : BYTE_VALUES;
    if (letters > MOST_LETTERS) {
      buffer.put(header, (byte) 0);
      return;
    }
    buffer.put(header, (byte) letters);
    int bits = NarrowWords.bitsOf(letters - 1);
    int at = start;
    for (int from = start; from < start + length; from += Long.BYTES, at += bits) {
      long word = NarrowWords.bitsAt(buffer, from);
      long packed = 0;
      for (int index = 0; index < Long.BYTES; index++) {
        packed |= (long) places[(int) (word >>> (index * Byte.SIZE)) & 0xFF] << (index * bits);
      }
      NarrowWords.putBits(buffer, at, packed);
    }
    buffer.position(at).put(alphabet, 0, letters);
  }

  /**
   * Reads so many bytes. They are from the result's position on, and a word of anything follows.
   */
  ByteBuffer widen(ByteBuffer source, int length) {
    int letters = source.get();
    if (letters == 0) {
      ByteBuffer plain = source.duplicate();
      source.position(source.position() + length);
      return plain;
    }
    int bits = NarrowWords.bitsOf(letters - 1);
    int words = ByteValues.wordsFor(length);
    int at = source.position();
    source.position(source.position() + words * bits).get(alphabet, 0, letters);
    if (wide.capacity() < (words + 1) * Long.BYTES) {
      wide = ByteBuffer.allocate((words + words / 8 + 1) * Long.BYTES).order(source.order());
    }
    ByteBuffer target = wide;
    int mask = (1 << bits) - 1;
    for (int part = 0; part < words; part++, at += bits) {
      long packed = NarrowWords.bitsAt(source, at);
      long word = 0;
      for (int index = 0; index < Long.BYTES; index++) {
        word |= (alphabet[(int) (packed >>> (index * bits)) & mask] & 0xFFL) << (index * Byte.SIZE);
      }
      NarrowWords.putBits(target, part * Long.BYTES, word);
    }
    return target;
  }

  /** Returns the number of letters. A byte that is none of them has the first place. */
  private int findAlphabet(ByteBuffer bytes, int start, int length) {
    byte[] seen = places;
    Arrays.fill(seen, (byte) 0);
    for (int at = start; at < start + length; at++) {
      seen[bytes.get(at) & 0xFF] = 1;
    }
    int letters = 0;
    for (int value = 0; value < BYTE_VALUES; value++) {
      if (seen[value] != 0) {
        alphabet[letters] = (byte) value;
        places[value] = (byte) letters++;
      }
    }
    return letters;
  }
}
