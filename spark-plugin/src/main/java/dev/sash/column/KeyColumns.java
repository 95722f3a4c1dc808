package dev.sash.column;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Projections;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Finds keys among a batch's columns. Those that are expressions are added after the others. */
public final class KeyColumns {
  private final BatchSchema input;
  private final BatchSchema schema;
  private final int[] ordinals;
  private final BatchRow row;
  private final ColumnWriter[] writers;
  private final @Nullable UnsafeProjection projection;

  /** The nulls and flags that pad the sides of a union. They come last, and need no projection. */
  private final List<Expression> constants;

  public KeyColumns(List<Expression> keys, Seq<Attribute> columns) {
    List<Expression> computed = new ArrayList<>();
    constants = keys.stream().filter(KeyColumns::isConstant).distinct().toList();
    ordinals = new int[keys.size()];
    for (int key = 0; key < ordinals.length; key++) {
      Expression bound = Projections.bind(keys.get(key), columns);
      if (bound instanceof BoundReference column) {
        ordinals[key] = column.ordinal();
      } else if (!isConstant(bound)) {
        ordinals[key] = columns.size() + computed.size();
        computed.add(bound);
      }
    }
    for (int key = 0; key < ordinals.length; key++) {
      if (isConstant(keys.get(key))) {
        ordinals[key] = columns.size() + computed.size() + constants.indexOf(keys.get(key));
      }
    }

    input = BatchSchema.of(columns);
    schema =
        BatchSchema.of(
            Columns.<Expression>concat(
                Scala.list(columns), Scala.list(Columns.concat(computed, constants))));
    row = new BatchRow(input);
    writers = new ColumnWriter[computed.size()];
    Arrays.setAll(writers, key -> new ColumnWriter(schema.layout(input.width() + key)));
    projection = computed.isEmpty() ? null : UnsafeProjection.create(Scala.seq(computed));
  }

  /** Of the batches that are given. */
  public BatchSchema input() {
    return input;
  }

  /** Of the batches with their keys. */
  public BatchSchema schema() {
    return schema;
  }

  /** Where each key is. */
  public int[] ordinals() {
    return ordinals.clone();
  }

  public ColumnBatch addTo(ColumnBatch batch) {
    return constants.isEmpty()
        ? addComputed(batch)
        : addComputed(batch)
            .plus(
                constants.stream()
                    .map(each -> repeated(each, batch.size()))
                    .toArray(WordColumn[]::new));
  }

  private static boolean isConstant(Expression key) {
    return key instanceof Literal literal
        && (literal.value() == null || literal.value() instanceof Boolean);
  }

  private static WordColumn repeated(Expression constant, int rows) {
    long[] words = new long[rows];
    if (((Literal) constant).value() instanceof Boolean flag) {
      Arrays.fill(words, flag ? 1 : 0);
      return new WordColumn(words, null);
    }
    boolean[] nulls = new boolean[rows];
    Arrays.fill(nulls, true);
    return new WordColumn(words, nulls);
  }

  private ColumnBatch addComputed(ColumnBatch batch) {
    if (projection == null) {
      return batch;
    }
    for (ColumnWriter writer : writers) {
      writer.start(batch.size());
    }
    for (int index = 0; index < batch.size(); index++) {
      UnsafeRow values = projection.apply(row.at(batch, index));
      for (int key = 0; key < writers.length; key++) {
        writers[key].set(index, values, key);
      }
    }
    return batch.plus(
        Arrays.stream(writers).map(each -> each.finish(batch.size())).toArray(WordColumn[]::new));
  }

  public ColumnBatch removeFrom(ColumnBatch batch) {
    return schema.width() == input.width()
        ? batch
        : batch.select(IntStream.range(0, input.width()).toArray());
  }
}
