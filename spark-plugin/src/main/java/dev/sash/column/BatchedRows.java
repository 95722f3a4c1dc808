package dev.sash.column;

import java.util.Arrays;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import scala.collection.AbstractIterator;

/**
 * What Sash's operators return to Spark: unsafe rows for any reader, or the batches themselves for
 * a reader that knows of them. So no plan has to place a transition.
 *
 * <p>Rows are written a few dozen at a time, column by column, into a buffer that stays in the
 * processor's first cache.
 */
public final class BatchedRows extends AbstractIterator<InternalRow> {
  private static final int STEP_ROWS = 128;

  /**
   * Spark keeps this much for a wide decimal or an interval, even a null, to update it in place.
   */
  private static final int RESERVED_WORDS = 2;

  private final BatchSource source;
  private final BatchSchema schema;
  private final int nullWords;
  private final boolean[] reserves;
  private final UnsafeRow row;

  /** Where each row of the step starts in the buffer, and where its bytes go on. */
  private final int[] starts = new int[STEP_ROWS + 1];

  private final int[] tails = new int[STEP_ROWS];

  private long[] buffer = {};
  private ColumnBatch batch = new ColumnBatch(0);
  private int written;
  private int count;
  private int index;

  public BatchedRows(BatchSource source, BatchSchema schema) {
    this.source = source;
    this.schema = schema;
    this.nullWords = UnsafeRow.calculateBitSetWidthInBytes(schema.width()) / Long.BYTES;
    this.reserves = new boolean[schema.width()];
    for (int ordinal = 0; ordinal < reserves.length; ordinal++) {
      DataType type = schema.type(ordinal);
      reserves[ordinal] = UnsafeRow.isMutable(type) && !UnsafeRow.isFixedLength(type);
    }
    this.row = new UnsafeRow(schema.width());
  }

  BatchSource source() {
    return source;
  }

  /** The bytes that a batch's rows have in this form. */
  public static long rowBytes(ColumnBatch batch, BatchSchema schema) {
    int fixed = UnsafeRow.calculateBitSetWidthInBytes(schema.width()) / Long.BYTES + schema.width();
    long words = (long) fixed * batch.size();
    for (int ordinal = 0; ordinal < schema.width(); ordinal++) {
      if (schema.holdsBytes(ordinal)) {
        long[] values = batch.column(ordinal).words;
        for (int each = 0; each < batch.size(); each++) {
          words += ByteValues.wordsFor(ByteValues.length(values[each]));
        }
      }
    }
    return words * Long.BYTES;
  }

  @Override
  public boolean hasNext() {
    return index < count || writeStep();
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int start = starts[index++];
    row.pointTo(
        buffer,
        Platform.LONG_ARRAY_OFFSET + (long) start * Long.BYTES,
        (starts[index] - start) * Long.BYTES);
    return row;
  }

  private boolean writeStep() {
    while (written == batch.size()) {
      ColumnBatch next = source.nextBatch();
      if (next == null) {
        return false;
      }
      batch = next;
      written = 0;
    }
    index = 0;
    count = Math.min(STEP_ROWS, batch.size() - written);
    placeRows();
    for (int ordinal = 0; ordinal < schema.width(); ordinal++) {
      WordColumn column = batch.column(ordinal);
      if (schema.holdsBytes(ordinal)) {
        writeBytes(column, nullWords + ordinal, reserves[ordinal]);
      } else {
        writeWords(column.words, nullWords + ordinal, schema.layout(ordinal));
      }
      if (column.nulls != null) {
        writeNulls(column.nulls, ordinal, reserves[ordinal]);
      }
    }
    written += count;
    return true;
  }

  private void placeRows() {
    int fixed = nullWords + schema.width();
    Arrays.fill(tails, fixed);
    for (int ordinal = 0; ordinal < schema.width(); ordinal++) {
      if (schema.holdsBytes(ordinal)) {
        long[] words = batch.column(ordinal).words;
        int least = reserves[ordinal] ? RESERVED_WORDS : 0;
        for (int each = 0; each < count; each++) {
          tails[each] +=
              Math.max(least, ByteValues.wordsFor(ByteValues.length(words[written + each])));
        }
      }
    }
    int end = 0;
    for (int each = 0; each < count; each++) {
      end += tails[each];
      starts[each + 1] = end;
    }
    Arrays.fill(tails, fixed);
    if (end > buffer.length) {
      buffer = new long[end + end / 8];
    }
    for (int word = 0; word < nullWords; word++) {
      for (int each = 0; each < count; each++) {
        buffer[starts[each] + word] = 0;
      }
    }
  }

  private void writeWords(long[] words, int slot, ValueLayout layout) {
    long[] target = buffer;
    for (int each = 0; each < count; each++) {
      target[starts[each] + slot] = layout.toSlot(words[written + each]);
    }
  }

  private void writeBytes(WordColumn column, int slot, boolean reserved) {
    long[] target = buffer;
    for (int each = 0; each < count; each++) {
      long word = column.words[written + each];
      int length = ByteValues.length(word);
      int size = ByteValues.wordsFor(length);
      int tail = tails[each];
      int at = starts[each] + tail;
      if (reserved) {
        size = RESERVED_WORDS;
        target[at] = ByteValues.part(word, column.heap, 0);
        target[at + 1] = ByteValues.part(word, column.heap, 1);
      } else if (!ByteValues.isInline(word)) {
        ColumnWriter.copy(column.heap, ByteValues.start(word), target, at, size);
      } else if (length > 0) {
        target[at] = ByteValues.firstBytes(word, ByteValues.MOST_INLINE);
      }
      target[starts[each] + slot] = ((long) tail * Long.BYTES) << Integer.SIZE | length;
      tails[each] = tail + size;
    }
  }

  private void writeNulls(boolean[] nulls, int ordinal, boolean reserved) {
    for (int each = 0; each < count; each++) {
      if (nulls[written + each]) {
        buffer[starts[each] + (ordinal >>> 6)] |= 1L << ordinal;
        if (!reserved) {
          buffer[starts[each] + nullWords + ordinal] = 0;
        }
      }
    }
  }
}
