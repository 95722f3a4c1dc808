package dev.sash.operator;

import dev.sash.catalyst.expression.Projections;
import dev.sash.column.ValueLayout;
import dev.sash.memory.BatchBuffer;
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
  private final BatchBuffer.Cursor rows;
  private final DataType type;
  private final ValueLayout layout;
  private final @Nullable UnsafeProjection projection;
  private final int ordinal;

  /** The column's arrays in the batch of the rows from {@code first} to {@code end}. */
  private long[] words = {};

  private boolean @Nullable [] nulls;
  private long first;
  private long end;

  private UnsafeRow projected = new UnsafeRow();
  private long current;
  private long bits;

  public Argument(Expression expression, Seq<Attribute> input, BatchBuffer buffer) {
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
  }

  public ValueLayout layout() {
    return layout;
  }

  /** Moves to a row, and says whether the value is not null. */
  public boolean read(long position) {
    current = position;
    if (position >= end || position < first) {
      if (projection != null) {
        projected = projection.apply(rows.at(position));
        bits = layout.fromSlot(projected.getLong(0));
        return !projected.isNullAt(0);
      }
      turnTo(position);
    }
    int row = (int) (position - first);
    bits = words[row];
    return nulls == null || !nulls[row];
  }

  /** A long that orders as Spark orders the value; for whole-number layouts, the value itself. */
  public long key() {
    return layout.ordered(bits);
  }

  public double asDouble() {
    return layout.asDouble(bits);
  }

  /** For {@link ValueLayout#OBJECT}. It stays valid when this moves on. */
  public Object object() {
    return (projection == null ? rows.at(current) : projected.copy()).get(ordinal, type);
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

  private void turnTo(long position) {
    first = position - rows.seek(position);
    end = first + rows.batch().size();
    words = rows.batch().column(ordinal).words;
    nulls = rows.batch().column(ordinal).nulls;
  }
}
