package dev.sash.over.spread.cut;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.memory.column.BatchSchema;
import dev.sash.memory.column.BatchSource;
import dev.sash.memory.column.ColumnBatch;
import dev.sash.memory.column.KeyTable;
import dev.sash.memory.column.WordColumn;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import scala.collection.immutable.Seq;

/**
 * The rows as they are shuffled and sorted: the input's columns and a number that breaks ties. With
 * that number the order is total, so a halo and the range that owns its rows agree.
 *
 * @param keys the PARTITION BY keys, ascending
 * @param order the ORDER BY keys that are not constant
 * @param byPosition whether ties keep their order in the input. If not, a hash of the row orders
 *     them, which is the same however the rows arrive when a stage is run again.
 */
public record RowForm(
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

  /** The form of just the keys' columns. It gives the same ties only if they go by position. */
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

  /** The hash takes a DOUBLE roughly, so those columns order the rows that it cannot tell apart. */
  Seq<SortOrder> sortOrder() {
    return Columns.concat(
        cutOrder(),
        Scala.list(input).stream()
            .filter(column -> !byPosition && column.dataType() instanceof DoubleType)
            .map(Columns::ascending)
            .toList());
  }

  public KeyBatches peerKeys() {
    return new KeyBatches(order, columns());
  }

  /** One partition of the input in this form. */
  public BatchSource number(int partition, scala.collection.Iterator<InternalRow> rows) {
    BatchSource source = BatchSource.of(rows, BatchSchema.of(input));
    long[] next = {(long) partition << ROW_BITS};
    return source.map(
        batch -> {
          long[] ties = byPosition ? new long[batch.size()] : hashes(batch);
          long first = next[0];
          for (int row = 0; row < ties.length; row++) {
            // The least and the greatest long are kept for cuts.
            ties[row] = byPosition ? first + row : ties[row] >> 1;
          }
          next[0] += ties.length;
          return batch.plus(new WordColumn(ties, null));
        });
  }

  /** A sum over rows of this form, which changes with any of their values or places. */
  public long fingerprint(ColumnBatch batch) {
    // A tie that is no position is a hash of the row already.
    long[] hashes = byPosition ? hashes(batch) : batch.column(input.size()).words;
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
      WordColumn column = batch.column(ordinal);
      boolean rough =
          ordinal < input.size() && input.apply(ordinal).dataType() instanceof DoubleType;
      KeyTable.hash(rough ? rounded(column, batch.size()) : column, hashes, 0, batch.size());
    }
    return hashes;
  }

  /** A sum that is computed again may differ in its last bits. */
  private static WordColumn rounded(WordColumn doubles, int size) {
    long[] words = new long[size];
    for (int row = 0; row < size; row++) {
      words[row] = Float.floatToIntBits((float) Double.longBitsToDouble(doubles.words[row]));
    }
    return new WordColumn(words, doubles.nulls);
  }
}
