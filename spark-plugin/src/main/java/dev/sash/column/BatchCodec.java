package dev.sash.column;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/**
 * A batch as bytes, for a shuffle or a spill. Neither outlives its application, so the form has no
 * version.
 *
 * <p>After the number of rows, each column has a byte of flags, a bit for each row if any is null,
 * and its values. Numbers are {@link NarrowWords}. Runs of bytes are their lengths and then their
 * {@link NarrowBytes}, or where they repeat, a dictionary in that form and each row's code.
 */
public final class BatchCodec {
  private static final int HAS_NULLS = 1;
  private static final int HAS_DICTIONARY = 2;

  /** If these first values all differ, no dictionary is tried. */
  private static final int SAMPLE_ROWS = 128;

  private static final int LEAST_DICTIONARY_ROWS = 32;

  private final BatchSchema schema;
  private final ColumnWriter[] writers;
  private final ColumnWriter entries = new ColumnWriter(ValueLayout.OBJECT);
  private final long[] numbers = new long[ColumnBatch.MOST_ROWS];
  private final int[] codes = new int[ColumnBatch.MOST_ROWS];
  private final KeyTable dictionary = new KeyTable(new BatchSchema(List.of(DataTypes.BinaryType)));
  private final NarrowBytes letters = new NarrowBytes();
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  public BatchCodec(BatchSchema schema) {
    this.schema = schema;
    this.writers = new ColumnWriter[schema.width()];
    Arrays.setAll(writers, ordinal -> new ColumnWriter(schema.layout(ordinal)));
  }

  /**
   * Returns a buffer that the next call overwrites. The first {@code headerBytes} are the caller's,
   * and the whole is a multiple of eight bytes.
   */
  public ByteBuffer encode(ColumnBatch batch, int headerBytes) {
    int size = batch.size();
    // A value takes at most its word, its share of the heap, a length and a code.
    long most = headerBytes + 3L * Long.BYTES + 2 * batch.bytes();
    if (most > buffer.capacity()) {
      int capacity = (int) Math.min(most, ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH);
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.nativeOrder());
    }
    buffer.clear().position(headerBytes).putInt(size);
    for (int ordinal = 0; ordinal < schema.width(); ordinal++) {
      WordColumn column = batch.column(ordinal);
      boolean coded = schema.holdsBytes(ordinal) && repeats(column, size);
      buffer.put((byte) ((column.nulls == null ? 0 : HAS_NULLS) | (coded ? HAS_DICTIONARY : 0)));
      if (column.nulls != null) {
        writeNulls(column.nulls, size);
      }
      if (coded) {
        buffer.putInt(dictionary.size());
        writeBytes(dictionary.keys(0), dictionary.size());
        for (int row = 0; row < size; row++) {
          numbers[row] = codes[row];
        }
        NarrowWords.write(numbers, null, size, buffer);
      } else if (schema.holdsBytes(ordinal)) {
        writeBytes(column, size);
      } else {
        NarrowWords.write(column.words, column.nulls, size, buffer);
      }
    }
    // The last value is read by whole words.
    int end = buffer.putLong(0).putLong(0).position();
    return buffer.position(0).limit(end - end % Long.BYTES);
  }

  /** Reads from the buffer's position on. The batch does not point into it. */
  public ColumnBatch decode(ByteBuffer source) {
    int size = source.order(ByteOrder.nativeOrder()).getInt();
    WordColumn[] columns = new WordColumn[schema.width()];
    for (int ordinal = 0; ordinal < columns.length; ordinal++) {
      ColumnWriter writer = writers[ordinal].start(size);
      int flags = source.get();
      int nullsAt = source.position();
      if ((flags & HAS_NULLS) != 0) {
        source.position(nullsAt + ByteValues.wordsFor(size));
      }
      if ((flags & HAS_DICTIONARY) != 0) {
        readCoded(source, size, writer);
      } else if (schema.holdsBytes(ordinal)) {
        readBytes(source, size, writer);
      } else {
        NarrowWords.read(source, size, writer.words());
      }
      for (int row = 0; (flags & HAS_NULLS) != 0 && row < size; row++) {
        if ((source.get(nullsAt + (row >>> 3)) >> (row & 7) & 1) != 0) {
          writer.setNull(row);
        }
      }
      columns[ordinal] = writer.finish(size);
    }
    return new ColumnBatch(size, columns);
  }

  /** Fills the dictionary and the codes, unless too few values repeat. */
  private boolean repeats(WordColumn column, int size) {
    if (size < LEAST_DICTIONARY_ROWS) {
      return false;
    }
    ColumnBatch values = new ColumnBatch(size, column);
    int sample = Math.min(size, SAMPLE_ROWS);
    dictionary.clear();
    dictionary.number(values, 0, sample, codes);
    int nulls = 0;
    for (int row = 0; row < sample; row++) {
      nulls += column.isNull(row) ? 1 : 0;
    }
    if (dictionary.size() + nulls >= sample) {
      return false;
    }
    dictionary.number(values, sample, size, codes);
    return dictionary.size() <= size / 2;
  }

  private void writeNulls(boolean[] nulls, int size) {
    for (int first = 0; first < size; first += Byte.SIZE) {
      int bits = 0;
      for (int row = first; row < Math.min(size, first + Byte.SIZE); row++) {
        bits |= (nulls[row] ? 1 : 0) << (row - first);
      }
      buffer.put((byte) bits);
    }
  }

  private void writeBytes(WordColumn column, int size) {
    for (int row = 0; row < size; row++) {
      numbers[row] = ByteValues.length(column.words[row]);
    }
    NarrowWords.write(numbers, null, size, buffer);
    ByteBuffer target = buffer;
    int header = target.position();
    int at = header + 1;
    for (int row = 0; row < size; row++) {
      long word = column.words[row];
      int length = ByteValues.length(word);
      // Whole words are written, and the next value overwrites the padding.
      if (ByteValues.isInline(word)) {
        target.putLong(at, word);
      } else {
        int start = ByteValues.start(word);
        for (int part = 0; part < ByteValues.wordsFor(length); part++) {
          target.putLong(at + part * Long.BYTES, column.heap[start + part]);
        }
      }
      at += length;
    }
    letters.narrow(target.position(at), header);
  }

  private void readBytes(ByteBuffer source, int size, ColumnWriter writer) {
    NarrowWords.read(source, size, numbers);
    int bytes = 0;
    int heapWords = 0;
    for (int row = 0; row < size; row++) {
      int length = (int) numbers[row];
      bytes += length;
      heapWords += length > ByteValues.MOST_INLINE ? ByteValues.wordsFor(length) : 0;
    }
    ByteBuffer values = letters.widen(source, bytes);
    long address = (long) Platform.BYTE_ARRAY_OFFSET + values.arrayOffset() + values.position();
    writer.expect(heapWords);
    for (int row = 0; row < size; row++) {
      writer.setPadded(row, values.array(), address, (int) numbers[row]);
      address += numbers[row];
    }
  }

  private void readCoded(ByteBuffer source, int size, ColumnWriter writer) {
    int count = source.getInt();
    readBytes(source, count, entries.start(count));
    WordColumn values = entries.finish(count);
    NarrowWords.read(source, size, numbers);
    for (int row = 0; row < size; row++) {
      writer.setBytes(row, values.words[(int) numbers[row]], values.heap);
    }
  }
}
