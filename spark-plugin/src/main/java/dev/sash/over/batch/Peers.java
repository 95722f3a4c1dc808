package dev.sash.over.batch;

import dev.sash.catalyst.expression.Projections;
import dev.sash.column.ValueLayout;
import dev.sash.memory.BatchBuffer;
import dev.sash.operator.Argument;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** Tells a row from the one before it by a window's ORDER BY. It is quickest in row order. */
final class Peers {
  /** The one key, if it is primitive. */
  private final @Nullable Argument key;

  private final @Nullable BaseOrdering ordering;
  private final BatchBuffer.Cursor earlier;
  private final BatchBuffer.Cursor later;
  private long last = Long.MIN_VALUE;
  private boolean lastIsNull;
  private long lastKey;

  Peers(List<Expression> keys, FrameContext context) {
    boolean primitive =
        keys.size() == 1 && ValueLayout.of(keys.get(0).dataType()) != ValueLayout.OBJECT;
    key = primitive ? context.argument(keys.get(0)) : null;
    ordering = primitive || keys.isEmpty() ? null : Projections.ordering(keys, context.input());
    earlier = context.rows().cursor();
    later = context.rows().cursor();
  }

  /** The row before it must be held, and of the same partition. */
  boolean startsGroup(long position) {
    if (key == null) {
      return ordering != null
          && ordering.compare(earlier.at(position - 1), later.at(position)) != 0;
    }
    if (last != position - 1) {
      read(key, position - 1);
    }
    boolean wasNull = lastIsNull;
    long was = lastKey;
    read(key, position);
    return wasNull != lastIsNull || was != lastKey;
  }

  private void read(Argument value, long position) {
    last = position;
    lastIsNull = !value.read(position);
    lastKey = lastIsNull ? 0 : value.key();
  }
}
