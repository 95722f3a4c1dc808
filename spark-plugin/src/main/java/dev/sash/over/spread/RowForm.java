package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.KeyTable;
import dev.sash.column.WordColumn;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/**
 * The rows as they are shuffled and sorted: the input's columns and a number that breaks ties. The
 * shuffle and the sort keep the order of rows with the same number, so ties stay in the order of
 * the input, whichever columns are read.
 *
 * @param keys the PARTITION BY keys, ascending
 * @param order the ORDER BY keys that are not constant
 * @param byPosition whether the number is the row's place in the input. Where a partition can come
 *     in another order when it is computed again, it is only the partition's, so that each row
 *     still goes to the same segment.
 */
record RowForm(
    Seq<Attribute> input,
    List<SortOrder> keys,
    List<SortOrder> order,
    boolean byPosition,
    Attribute tie)
    implements Serializable {

  /** As in {@code monotonically_increasing_id}. */
  private static final int ROW_BITS = 33;

  public static RowForm of(
      Seq<Attribute> input,
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      boolean byPosition) {
    return new RowForm(
        input,
        Scala.list(Scala.mapped(partitionSpec, Columns::ascending)),
        Scala.list(orderSpec).stream().filter(key -> !key.child().foldable()).toList(),
        byPosition,
        Columns.fresh("tie", DataTypes.LongType, false));
  }

  /** The form of just the keys' columns. */
  public RowForm narrowed() {
    List<Attribute> used =
        Scala.list(input).stream()
            .filter(
                column -> cutOrder().stream().anyMatch(key -> key.references().contains(column)))
            .toList();
    return new RowForm(Scala.seq(used), keys, order, byPosition, tie);
  }

  public Seq<Attribute> columns() {
    return Columns.concat(Scala.list(input), List.of(tie));
  }

  public BatchSchema schema() {
    return BatchSchema.of(columns());
  }

  /** What a cut may compare: the keys, the order and the tie. */
  List<SortOrder> cutOrder() {
    return Scala.list(Columns.concat(keys, order, List.of(Columns.ascending(tie))));
  }

  /** Rows in which these are equal have no fixed order. */
  public KeyBatches placeKeys() {
    return new KeyBatches(cutOrder(), columns());
  }

  /** One partition of the input in this form. */
  public BatchSource number(int partition, BatchSource source) {
    long[] next = {(long) partition << ROW_BITS};
    return source.map(
        batch -> {
          long[] ties = new long[batch.size()];
          long first = next[0];
          long step = byPosition ? 1 : 0;
          for (int row = 0; row < ties.length; row++) {
            ties[row] = first + step * row;
          }
          next[0] += step * ties.length;
          return batch.plus(new WordColumn(ties, null));
        });
  }

  /** A sum over rows of this form, which changes with any of their values or places. */
  public long fingerprint(ColumnBatch batch) {
    long[] hashes = hashes(batch);
    long sum = 0;
    for (int row = 0; row < batch.size(); row++) {
      sum += hashes[row];
    }
    return sum;
  }

  private long[] hashes(ColumnBatch batch) {
    long[] hashes = new long[batch.size()];
    Arrays.fill(hashes, 1);
    for (int ordinal = 0; ordinal < batch.width(); ordinal++) {
      KeyTable.hash(batch.column(ordinal), hashes, 0, batch.size());
    }
    return hashes;
  }
}
