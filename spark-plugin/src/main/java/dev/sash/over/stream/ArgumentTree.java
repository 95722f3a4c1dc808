package dev.sash.over.stream;

import dev.sash.catalyst.expression.Orderings;
import dev.sash.stream.StoredRows;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.ValueTree;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The distinct values of a call's arguments in the rows that pass its FILTER. */
final class ArgumentTree {
  final ValueTree tree;
  private final StreamCall call;
  private final int[] ordinals;
  private final InternalRow spread;

  ArgumentTree(StreamCall call, KeyState state, @Nullable StructType summary) {
    this.call = call;
    StructType type = new StructType();
    for (BoundReference field : call.fields()) {
      type = type.add("argument" + type.size(), field.dataType());
    }
    ordinals = call.fields().stream().mapToInt(BoundReference::ordinal).toArray();
    spread = new GenericInternalRow(Arrays.stream(ordinals).max().orElseThrow() + 1);
    tree = ValueTree.in(state, "values", type, Orderings.of(type, 0), summary);
  }

  /** Returns how many rows now have this one's values, or 0 if it does not count. */
  long change(InternalRow row, int sign) {
    if (!call.passes(row)) {
      return 0;
    }
    @Nullable Object[] values = new Object[ordinals.length];
    for (int index = 0; index < ordinals.length; index++) {
      values[index] = StoredRows.field(row, ordinals[index]);
    }
    return tree.change(StoredRows.row(values), sign);
  }

  /** A row in which the call's arguments have these values, valid until the next. */
  InternalRow asRow(InternalRow values) {
    for (int index = 0; index < ordinals.length; index++) {
      spread.update(ordinals[index], StoredRows.field(values, index));
    }
    return spread;
  }
}
