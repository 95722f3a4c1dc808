package dev.sash.column;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Compares rows of batches as Spark's sort does. Leading keys that are numbers or plain bytes are
 * compared by their words, and the rest by Spark's comparator. One thread may use it at a time.
 */
public final class BatchOrdering {
  /** A key whose words can be compared. */
  public record Key(int ordinal, ValueLayout layout, boolean ascending, boolean nullsFirst) {}

  private final Key[] leading;
  private final @Nullable BaseOrdering rest;
  private final BatchRow leftRow;
  private final BatchRow rightRow;

  /** Each order's key is the column with the corresponding ordinal. */
  public BatchOrdering(List<SortOrder> orders, int[] ordinals, BatchSchema schema) {
    List<Key> keys = new ArrayList<>();
    List<SortOrder> others = new ArrayList<>();
    for (int index = 0; index < ordinals.length; index++) {
      SortOrder order = orders.get(index);
      int ordinal = ordinals[index];
      if (others.isEmpty() && ordersByWords(order.dataType())) {
        boolean nullsFirst = order.nullOrdering() instanceof NullsFirst$;
        keys.add(new Key(ordinal, schema.layout(ordinal), order.isAscending(), nullsFirst));
      } else {
        Expression column = new BoundReference(ordinal, order.dataType(), true);
        others.add(new SortOrder(column, order.direction(), order.nullOrdering(), Scala.seqOf()));
      }
    }
    leading = keys.toArray(Key[]::new);
    rest = others.isEmpty() ? null : RowOrdering.create(Scala.seq(others), Scala.seqOf());
    leftRow = new BatchRow(schema);
    rightRow = new BatchRow(schema);
  }

  /** False for the types that only Spark's comparator can order, such as collated strings. */
  public static boolean ordersByWords(DataType type) {
    return ValueLayout.of(type) != ValueLayout.OBJECT
        || type instanceof BinaryType
        || type.equals(DataTypes.StringType);
  }

  /** The keys before the first that does not {@link #ordersByWords}. */
  public List<Key> leadingKeys() {
    return List.of(leading);
  }

  public boolean hasOtherKeys() {
    return rest != null;
  }

  /** A long that settles most comparisons: of two rows, the one with the lesser is the earlier. */
  public long prefix(ColumnBatch batch, int row) {
    if (leading.length == 0) {
      return 0;
    }
    Key key = leading[0];
    WordColumn column = batch.column(key.ordinal);
    if (column.isNull(row)) {
      return key.nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    long word = column.words[row];
    long ascending =
        key.layout == ValueLayout.OBJECT
            ? ByteValues.sortable(ByteValues.part(word, column.heap, 0))
            : key.layout.ordered(word);
    return key.ascending ? ascending : ~ascending;
  }

  /** Compares the rows at two addresses. */
  public int compare(BatchList rows, int left, int right) {
    return compare(
        rows.batchAt(left), BatchList.rowOf(left), rows.batchAt(right), BatchList.rowOf(right));
  }

  public int compare(ColumnBatch leftBatch, int left, ColumnBatch rightBatch, int right) {
    for (Key key : leading) {
      WordColumn leftColumn = leftBatch.column(key.ordinal);
      WordColumn rightColumn = rightBatch.column(key.ordinal);
      boolean leftIsNull = leftColumn.isNull(left);
      if (leftIsNull != rightColumn.isNull(right)) {
        return leftIsNull == key.nullsFirst ? -1 : 1;
      }
      long leftWord = leftColumn.words[left];
      long rightWord = rightColumn.words[right];
      int order =
          key.layout == ValueLayout.OBJECT
              ? ByteValues.compare(leftWord, leftColumn.heap, rightWord, rightColumn.heap)
              : Long.compare(key.layout.ordered(leftWord), key.layout.ordered(rightWord));
      if (order != 0) {
        return key.ascending ? order : -order;
      }
    }
    return rest == null
        ? 0
        : rest.compare(leftRow.at(leftBatch, left), rightRow.at(rightBatch, right));
  }
}
