package dev.sash.over.function;

import dev.sash.catalyst.Columns;
import dev.sash.catalyst.Scala;
import dev.sash.memory.RowBuffer;
import dev.sash.sliding.MemoryBudget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.CollationKey;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.types.StringType;

/** How often each value of a call's arguments occurs in the frame, under GROUP BY's equality. */
final class DistinctValues {
  /** A map entry with its share of the table, a row, its array's header and a count. */
  private static final long ENTRY_BYTES = 160;

  /** Memory is declared in steps of this size. */
  private static final long STEP_BYTES = 64 << 10;

  private static final class Occurrences {
    long count;
    int keyBytes;
  }

  private final RowBuffer.Cursor entering;
  private final RowBuffer.Cursor leaving;
  private final UnsafeProjection key;
  private final Supplier<Map<UnsafeRow, Occurrences>> newMap;
  private final MemoryBudget budget;
  private Map<UnsafeRow, Occurrences> values;
  private long bytes;
  private long declaredBytes;

  DistinctValues(Call call, FrameContext context) {
    entering = context.rows().cursor();
    leaving = context.rows().cursor();
    List<Expression> keys = call.arguments().stream().map(DistinctValues::groupingKey).toList();
    key = UnsafeProjection.create(Scala.seq(keys), context.input());
    if (keys.stream().allMatch(each -> UnsafeRowUtils.isBinaryStable(each.dataType()))) {
      newMap = HashMap::new;
    } else {
      // Collated strings inside arrays and structs have no canonical bytes.
      BaseOrdering ordering =
          RowOrdering.createNaturalAscendingOrdering(
              Scala.mapped(Scala.seq(keys), Expression::dataType));
      newMap = () -> new TreeMap<>(ordering);
    }
    values = newMap.get();
    budget = context.pages().budget(call::describe);
  }

  /** Whether the row's value is new to the frame. */
  boolean add(long position) {
    UnsafeRow value = key.apply(entering.at(position));
    Occurrences occurrences = values.get(value);
    if (occurrences == null) {
      occurrences = new Occurrences();
      occurrences.keyBytes = value.getSizeInBytes();
      account(ENTRY_BYTES + occurrences.keyBytes);
      values.put(value.copy(), occurrences);
    }
    return ++occurrences.count == 1;
  }

  /** Whether the row was the last with its value. */
  boolean remove(long position) {
    UnsafeRow value = key.apply(leaving.at(position));
    Occurrences occurrences = Objects.requireNonNull(values.get(value));
    if (--occurrences.count > 0) {
      return false;
    }
    values.remove(value);
    account(-ENTRY_BYTES - occurrences.keyBytes);
    return true;
  }

  void clear() {
    if (!values.isEmpty()) {
      // HashMap.clear would keep, and sweep, the table of the largest frame so far.
      values = newMap.get();
      account(-bytes);
    }
  }

  private void account(long change) {
    bytes += change;
    if (bytes > declaredBytes || bytes < declaredBytes - 2 * STEP_BYTES) {
      declaredBytes = bytes + STEP_BYTES;
      budget.resize(declaredBytes);
    }
  }

  private static Expression groupingKey(Expression argument) {
    return argument.dataType() instanceof StringType
            && !UnsafeRowUtils.isBinaryStable(argument.dataType())
        ? new CollationKey(argument)
        : Columns.normalized(argument);
  }
}
