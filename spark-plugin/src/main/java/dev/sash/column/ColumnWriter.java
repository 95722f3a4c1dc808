package dev.sash.column;

import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Fills one column, row by row. */
public final class ColumnWriter {
  /** So many digits and a sign fit in seven bytes. */
  private static final int MOST_INLINE_DIGITS = 16;

  private final ValueLayout layout;
  private long[] words = {};
  private boolean @Nullable [] nulls;
  private long[] heap = WordColumn.NO_HEAP;
  private int heapWords;
  private int lastHeapWords;

  public ColumnWriter(ValueLayout layout) {
    this.layout = layout;
  }

  /** Begins a column with room for so many rows. */
  public ColumnWriter start(int rows) {
    words = new long[rows];
    nulls = null;
    heap = WordColumn.NO_HEAP;
    heapWords = 0;
    return this;
  }

  /** Makes room for so many rows, and keeps what is written. */
  void grow(int rows) {
    words = Arrays.copyOf(words, rows);
    nulls = nulls == null ? null : Arrays.copyOf(nulls, rows);
  }

  /** Where a caller may put the values that are not {@link ByteValues}. */
  public long[] words() {
    return words;
  }

  public int heapWords() {
    return heapWords;
  }

  public void setNull(int row) {
    if (nulls == null) {
      nulls = new boolean[words.length];
    }
    nulls[row] = true;
    words[row] = 0;
  }

  /** Takes a field of an unsafe row. */
  public void set(int row, UnsafeRow source, int field) {
    if (source.isNullAt(field)) {
      setNull(row);
    } else if (layout == ValueLayout.OBJECT) {
      long offsetAndSize = source.getLong(field);
      long address = source.getBaseOffset() + (offsetAndSize >>> Integer.SIZE);
      setPadded(row, source.getBaseObject(), address, (int) offsetAndSize);
    } else {
      words[row] = layout.fromSlot(source.getLong(field));
    }
  }

  public void set(int row, UTF8String text) {
    Object base = text.getBaseObject();
    long address = text.getBaseOffset();
    int length = text.numBytes();
    if (length > ByteValues.MOST_INLINE) {
      int start = reserve(row, length);
      Platform.copyMemory(
          base, address, heap, Platform.LONG_ARRAY_OFFSET + (long) start * Long.BYTES, length);
      return;
    }
    long bytes = 0;
    for (int index = 0; index < length; index++) {
      bytes |= (Platform.getByte(base, address + index) & 0xFFL) << (index * Byte.SIZE);
    }
    words[row] = ByteValues.inline(ByteValues.littleEndian(bytes), length);
  }

  /** Takes a decimal that may need more than a word, as Spark's unsafe row does. */
  public void set(int row, Decimal value, DecimalType type) {
    if (!value.changePrecision(type.precision(), type.scale())) {
      setNull(row);
      return;
    }
    BigDecimal exact = value.toJavaBigDecimal();
    if (exact.precision() > MOST_INLINE_DIGITS) {
      set(row, UTF8String.fromBytes(exact.unscaledValue().toByteArray()));
      return;
    }
    // The fewest bytes that hold its two's complement, the most significant first.
    long unscaled = value.toUnscaledLong();
    int length = (Long.SIZE - Long.numberOfLeadingZeros(unscaled ^ unscaled >> 63)) / Byte.SIZE + 1;
    long bytes = Long.reverseBytes(unscaled << (Long.SIZE - length * Byte.SIZE));
    words[row] = ByteValues.inline(ByteValues.littleEndian(bytes), length);
  }

  /** Takes a value from another column. */
  public void set(int row, WordColumn source, int sourceRow) {
    if (source.isNull(sourceRow)) {
      setNull(row);
    } else if (layout == ValueLayout.OBJECT) {
      setBytes(row, source.words[sourceRow], source.heap);
    } else {
      words[row] = source.words[sourceRow];
    }
  }

  /** Takes one of {@link ByteValues} from another column. */
  void setBytes(int row, long word, long[] sourceHeap) {
    if (ByteValues.isInline(word)) {
      words[row] = word;
    } else {
      int length = ByteValues.length(word);
      int start = reserve(row, length);
      copy(sourceHeap, ByteValues.start(word), heap, start, ByteValues.wordsFor(length));
    }
  }

  /** Takes bytes after which the rest of a word can be read. */
  void setPadded(int row, @Nullable Object base, long address, int length) {
    if (length <= ByteValues.MOST_INLINE) {
      words[row] = length == 0 ? 0 : ByteValues.inline(Platform.getLong(base, address), length);
      return;
    }
    int start = reserve(row, length);
    long[] target = heap;
    int whole = length >>> 3;
    for (int index = 0; index < whole; index++) {
      target[start + index] = Platform.getLong(base, address + (long) index * Long.BYTES);
    }
    if (length % Long.BYTES != 0) {
      long last = Platform.getLong(base, address + (long) whole * Long.BYTES);
      target[start + whole] = ByteValues.firstBytes(last, length % Long.BYTES);
    }
  }

  /** For the few words of a usual value, a loop is quicker than a call of arraycopy. */
  static void copy(long[] source, int from, long[] target, int at, int count) {
    if (count > 8) {
      System.arraycopy(source, from, target, at, count);
    } else {
      for (int index = 0; index < count; index++) {
        target[at + index] = source[from + index];
      }
    }
  }

  /** Makes room in the heap for so many words in all. */
  void expect(int totalWords) {
    if (totalWords > heap.length) {
      heap = Arrays.copyOf(heap, totalWords);
    }
  }

  private int reserve(int row, int length) {
    int start = heapWords;
    heapWords += ByteValues.wordsFor(length);
    if (heapWords > heap.length) {
      // One column is much like the last, and a little more avoids a copy.
      expect(Math.max(heapWords, start == 0 ? lastHeapWords + lastHeapWords / 16 : 2 * start));
    }
    words[row] = ByteValues.inHeap(start, length);
    return start;
  }

  /** The rows so far, in arrays that later rows may be added to. */
  WordColumn view() {
    return new WordColumn(words, nulls, heap);
  }

  /** Ends the column. Arrays that are far too long are cut. */
  public WordColumn finish(int rows) {
    if (rows < words.length / 2) {
      grow(rows);
    }
    if (heapWords < heap.length - heap.length / 4) {
      heap = Arrays.copyOf(heap, heapWords);
    }
    lastHeapWords = heapWords;
    return view();
  }
}
