package dev.sash.operator.exchange;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Projections;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchRow;
import dev.sash.column.BatchSchema;
import dev.sash.column.ByteValues;
import dev.sash.column.ColumnBatch;
import dev.sash.column.ValueLayout;
import dev.sash.column.WordColumn;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HashExpression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import scala.collection.immutable.Seq;

/** Finds the partition that Spark gives each row. */
final class RowPartitions {
  /** Spark's expression for a partitioning, bound to its input. */
  record Rule(Expression partition, int count) implements Serializable {
    static Rule of(Partitioning partitioning, Seq<Attribute> input) {
      return partitioning instanceof HashPartitioning hash
          ? new Rule(Projections.bind(hash.partitionIdExpression(), input), hash.numPartitions())
          : new Rule(Literal.create(0, DataTypes.IntegerType), 1);
    }
  }

  private interface Finder {
    void find(ColumnBatch batch, int[] partitions, int at);
  }

  private final BatchSchema schema;
  private final int count;
  private final Finder finder;

  RowPartitions(Rule rule, BatchSchema schema, int task) {
    this.schema = schema;
    this.count = rule.count();
    if (rule.partition() instanceof BoundReference number) {
      finder = (batch, partitions, at) -> copy(batch, number.ordinal(), partitions, at);
    } else if (rule.partition() instanceof Pmod modulus
        && modulus.left() instanceof HashExpression<?> hash
        && hash.seed() instanceof Integer seed
        && hash.children().forall(RowPartitions::isHashedAsStored)) {
      int[] keys =
          Scala.list(hash.children()).stream()
              .mapToInt(key -> ((BoundReference) key).ordinal())
              .toArray();
      finder = (batch, partitions, at) -> hash(batch, keys, seed, partitions, at);
    } else {
      finder = byRow(rule.partition(), task);
    }
  }

  /** Writes each row's partition, from {@code at} on. */
  void find(ColumnBatch batch, int[] partitions, int at) {
    finder.find(batch, partitions, at);
  }

  /**
   * Spark's hash of these is of their word or their bytes. Bucketed tables keep it from changing.
   */
  private static boolean isHashedAsStored(Expression key) {
    return key instanceof BoundReference
        && BatchOrdering.ordersByWords(key.dataType())
        && !ValueLayout.of(key.dataType()).isFloatingPoint();
  }

  private static void copy(ColumnBatch batch, int ordinal, int[] partitions, int at) {
    long[] words = batch.column(ordinal).words;
    for (int row = 0; row < batch.size(); row++) {
      partitions[at + row] = (int) words[row];
    }
  }

  private void hash(ColumnBatch batch, int[] keys, int seed, int[] hashes, int at) {
    Arrays.fill(hashes, at, at + batch.size(), seed);
    for (int key : keys) {
      WordColumn column = batch.column(key);
      ValueLayout layout = schema.layout(key);
      for (int row = 0; row < batch.size(); row++) {
        if (!column.isNull(row)) {
          hashes[at + row] = hash(column, layout, row, hashes[at + row]);
        }
      }
    }
    for (int row = at; row < at + batch.size(); row++) {
      hashes[row] = Math.floorMod(hashes[row], count);
    }
  }

  private static int hash(WordColumn column, ValueLayout layout, int row, int seed) {
    long word = column.words[row];
    if (layout != ValueLayout.OBJECT) {
      return layout == ValueLayout.LONG
          ? Murmur3_x86_32.hashLong(word, seed)
          : Murmur3_x86_32.hashInt((int) word, seed);
    }
    boolean inline = ByteValues.isInline(word);
    long start = inline ? row : ByteValues.start(word);
    return Murmur3_x86_32.hashUnsafeBytes(
        inline ? column.words : column.heap,
        Platform.LONG_ARRAY_OFFSET + start * Long.BYTES,
        ByteValues.length(word),
        seed);
  }

  private Finder byRow(Expression partition, int task) {
    UnsafeProjection projection = UnsafeProjection.create(partition);
    projection.initialize(task);
    BatchRow view = new BatchRow(schema);
    return (batch, partitions, at) -> {
      for (int row = 0; row < batch.size(); row++) {
        partitions[at + row] = projection.apply(view.at(batch, row)).getInt(0);
      }
    };
  }
}
