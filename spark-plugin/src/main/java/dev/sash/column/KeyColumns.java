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

  public KeyColumns(List<Expression> keys, Seq<Attribute> columns) {
    List<Expression> computed = new ArrayList<>();
    ordinals = new int[keys.size()];
    for (int key = 0; key < ordinals.length; key++) {
      Expression bound = Projections.bind(keys.get(key), columns);
      if (bound instanceof BoundReference column) {
        ordinals[key] = column.ordinal();
      } else {
        ordinals[key] = columns.size() + computed.size();
        computed.add(bound);
      }
    }
    input = BatchSchema.of(columns);
    schema = BatchSchema.of(Columns.<Expression>concat(Scala.list(columns), computed));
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
    return projection == null ? batch : batch.select(IntStream.range(0, input.width()).toArray());
  }
}
