package dev.sash.operator.exchange;

import dev.sash.catalyst.expression.Projections;
import dev.sash.column.BatchRow;
import dev.sash.column.BatchSchema;
import dev.sash.column.ColumnBatch;
import dev.sash.column.WordColumn;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/** Finds the partition of each row with Spark's own expression. */
final class RowPartitions {
  private static final int NO_COLUMN = -1;
  private static final int REMEMBERED_BITS = 12;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /**
   * A partitioning, bound to its input.
   *
   * @param column the key's ordinal, if it is just one column
   */
  record Rule(Expression partition, int column, int count) implements Serializable {
    static Rule of(Partitioning partitioning, Seq<Attribute> input) {
      if (!(partitioning instanceof HashPartitioning hash)) {
        return new Rule(Literal.create(0, DataTypes.IntegerType), NO_COLUMN, 1);
      }
      int column =
          hash.expressions().size() == 1
                  && Projections.bind(hash.expressions().head(), input)
                      instanceof BoundReference key
              ? key.ordinal()
              : NO_COLUMN;
      return new Rule(
          Projections.bind(hash.partitionIdExpression(), input), column, hash.numPartitions());
    }
  }

  private final int column;
  private final UnsafeProjection partition;
  private final BatchRow row;

  /** Recent keys that lie in a word, and their partitions plus one. */
  private final long[] keys = new long[1 << REMEMBERED_BITS];

  private final int[] known = new int[1 << REMEMBERED_BITS];

  RowPartitions(Rule rule, BatchSchema schema, int task) {
    column = rule.column();
    partition = UnsafeProjection.create(rule.partition());
    partition.initialize(task);
    row = new BatchRow(schema);
  }

  void find(ColumnBatch batch, int[] partitions, int at) {
    if (column == NO_COLUMN || batch.column(column).heap.length > 0) {
      for (int index = 0; index < batch.size(); index++) {
        partitions[at + index] = compute(batch, index);
      }
      return;
    }
    WordColumn key = batch.column(column);
    for (int index = 0; index < batch.size(); index++) {
      if (key.isNull(index)) {
        partitions[at + index] = compute(batch, index);
        continue;
      }
      long word = key.words[index];
      int slot = (int) ((word * GOLDEN_RATIO) >>> (Long.SIZE - REMEMBERED_BITS));
      if (keys[slot] != word || known[slot] == 0) {
        keys[slot] = word;
        known[slot] = compute(batch, index) + 1;
      }
      partitions[at + index] = known[slot] - 1;
    }
  }

  private int compute(ColumnBatch batch, int index) {
    return partition.apply(row.at(batch, index)).getInt(0);
  }
}
