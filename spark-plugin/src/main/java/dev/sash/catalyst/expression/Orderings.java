package dev.sash.catalyst.expression;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The order of rows by those of their columns that have one. */
public final class Orderings {
  private Orderings() {}

  public static List<SortOrder> ascending(List<? extends Expression> columns) {
    return columns.stream()
        .filter(column -> RowOrdering.isOrderable(column.dataType()))
        .map(Columns::ascending)
        .toList();
  }

  /** Compares rows by these fields, which begin at this ordinal. */
  public static BaseOrdering of(StructType fields, int ordinal) {
    List<BoundReference> references = new ArrayList<>();
    for (StructField field : fields.fields()) {
      references.add(new BoundReference(ordinal + references.size(), field.dataType(), true));
    }
    return of(references);
  }

  public static BaseOrdering of(List<BoundReference> fields) {
    return RowOrdering.create(Scala.seq(ascending(fields)), Scala.seqOf());
  }
}
