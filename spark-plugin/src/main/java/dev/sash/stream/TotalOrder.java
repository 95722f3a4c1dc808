package dev.sash.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Orderings;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.StructType;

/** An order of a key's rows in which their arrival never decides. */
public final class TotalOrder {
  private TotalOrder() {}

  /** By the order, which starts with the time, then by the values, and then by the rows' bytes. */
  public static Comparator<InternalRow> of(
      StructType row, List<SortOrder> order, List<Expression> values) {
    BaseOrdering byValues =
        RowOrdering.create(Columns.concat(order, Orderings.ascending(values)), Scala.seqOf());
    Expression bytes = new Packing(new BoundReference(0, row, false), row, true);
    return (left, right) -> {
      int byTime = Long.compare(left.getLong(0), right.getLong(0));
      int found = byTime != 0 ? byTime : byValues.compare(left, right);
      return found != 0
          ? found
          : Arrays.compare(
              (byte[]) bytes.eval(StoredRows.row(left)),
              (byte[]) bytes.eval(StoredRows.row(right)));
    };
  }
}
