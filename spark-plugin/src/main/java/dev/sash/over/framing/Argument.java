package dev.sash.over.framing;

import dev.sash.catalyst.Projections;
import dev.sash.memory.RowBuffer;
import dev.sash.memory.ValueLayout;
import dev.sash.over.function.Slots;
import java.nio.ByteOrder;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Reads an expression's value in the held rows, without boxing. A column is read where it lies, and
 * anything else is projected first. Like a cursor, it is quickest near the last row that it read.
 */
public final class Argument {
  private final RowBuffer.Cursor rows;
  private final DataType type;
  private final ValueLayout layout;
  private final @Nullable UnsafeProjection projection;
  private final int ordinal;
  private final boolean isPrimitiveColumn;
  private final int slot;

  /** These take a value out of its eight-byte slot and extend its sign. */
  private final int leftShift;

  private final int rightShift;

  private UnsafeRow holder = new UnsafeRow();
  private long bits;

  public Argument(Expression expression, Seq<Attribute> input, RowBuffer buffer) {
    Expression bound = Projections.bind(expression, input);
    rows = buffer.cursor();
    type = expression.dataType();
    layout = ValueLayout.of(type);
    if (bound instanceof BoundReference column) {
      projection = null;
      ordinal = column.ordinal();
    } else {
      projection = UnsafeProjection.create(bound);
      ordinal = 0;
    }
    isPrimitiveColumn = projection == null && layout != ValueLayout.OBJECT;
    slot = UnsafeRow.calculateBitSetWidthInBytes(input.size()) / Long.BYTES + ordinal;
    rightShift = Long.SIZE - layout.bits();
    leftShift = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? rightShift : 0;
  }

  public ValueLayout layout() {
    return layout;
  }

  /** Moves to a row, and says whether the value is not null. */
  public boolean read(long position) {
    if (!isPrimitiveColumn) {
      return readThroughRow(position);
    }
    int start = rows.seek(position);
    long[] words = rows.words();
    bits = words[start + slot] << leftShift >> rightShift;
    return (words[start + (ordinal >>> 6)] >>> ordinal & 1) == 0;
  }

  /** A long that orders as Spark orders the value; for whole-number layouts, the value itself. */
  public long key() {
    // Adding zero makes -0.0 equal 0.0, and doubleToLongBits makes every NaN the greatest value.
    return layout.isFloatingPoint()
        ? ValueLayout.sortable(Double.doubleToLongBits(asDouble() + 0.0))
        : bits;
  }

  public double asDouble() {
    if (layout == ValueLayout.DOUBLE) {
      return Double.longBitsToDouble(bits);
    }
    return layout == ValueLayout.FLOAT ? Float.intBitsToFloat((int) bits) : (double) bits;
  }

  /** For {@link ValueLayout#OBJECT}. It may point into the row. */
  public Object object() {
    // A held row outlives the batch of results; a projection's buffer does not.
    return (projection == null ? holder : holder.copy()).get(ordinal, type);
  }

  /** Writes the value in a row to a field. A small decimal stays unscaled. */
  public void copy(long position, Slots target, int field) {
    if (!read(position)) {
      target.setNullAt(field);
    } else if (layout == ValueLayout.OBJECT) {
      target.update(field, object());
    } else {
      target.setLong(field, bits);
    }
  }

  private boolean readThroughRow(long position) {
    UnsafeRow row = rows.at(position);
    holder = projection == null ? row : projection.apply(row);
    bits = holder.getLong(ordinal) << leftShift >> rightShift;
    return !holder.isNullAt(ordinal);
  }
}
