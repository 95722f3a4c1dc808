package dev.sash.time.session;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Substitution;
import dev.sash.column.BatchRow;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.KeyColumns;
import dev.sash.column.KeyTable;
import dev.sash.column.WordColumn;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.BatchAggregation;
import dev.sash.function.aggregate.FilteredAggregate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Turns rows into groups with buffers. Times seldom repeat, and then each row gets a buffer of its
 * own with no look-up. Now and then a round of rows is combined, and that goes on while it pays.
 */
final class PartialBuffers implements BatchSource {
  /** A round's table is too small to be worth spilling. It ends with the batch that fills it. */
  private static final long MOST_ROUND_BYTES = 4 << 20;

  private static final long BUFFER_OVERHEAD_BYTES = 64;

  /** After a round that does not halve its rows, so many times as many are not combined. */
  private static final int REST = 32;

  private final List<FilteredAggregate> aggregates;
  private final Seq<Attribute> input;
  private final BatchSource rows;
  private final KeyColumns groups;
  private final BatchSchema groupSchema;
  private final KeyColumns alone;
  private final AggregateDriver driver;
  private final int[] numbers = new int[ColumnBatch.MOST_ROWS];

  private BatchSource combined = () -> null;
  private long rowsToRest;

  PartialBuffers(
      List<Expression> groups,
      List<FilteredAggregate> aggregates,
      Seq<Attribute> input,
      BatchSource rows) {
    this.aggregates = aggregates;
    this.input = input;
    this.rows = rows;
    this.groups = new KeyColumns(groups, input);
    this.groupSchema = this.groups.schema().select(this.groups.ordinals());
    this.alone =
        new KeyColumns(
            Stream.concat(groups.stream(), aggregates.stream().flatMap(PartialBuffers::ofOneRow))
                .toList(),
            input);
    this.driver = new AggregateDriver(aggregates, input);
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    ColumnBatch batch = combined.nextBatch();
    if (batch != null) {
      return batch;
    }
    batch = rows.nextBatch();
    if (batch == null) {
      return null;
    } else if (rowsToRest > 0) {
      rowsToRest -= batch.size();
      return alone.addTo(batch).select(alone.ordinals());
    }
    combined = combine(BatchSource.once(batch).then(rows));
    return combined.nextBatch();
  }

  private BatchSource combine(BatchSource source) {
    KeyTable table = new KeyTable(groupSchema);
    BatchAggregation aggregation = new BatchAggregation(aggregates, input);
    UnsafeRow empty = (UnsafeRow) driver.newBuffer();
    long bufferBytes = BUFFER_OVERHEAD_BYTES + empty.getSizeInBytes();
    List<InternalRow> buffers = new ArrayList<>();
    long taken = 0;
    while (table.bytes() + bufferBytes * buffers.size() < MOST_ROUND_BYTES || taken == 0) {
      ColumnBatch batch = source.nextBatch();
      if (batch == null) {
        break;
      }
      table.number(groups.addTo(batch).select(groups.ordinals()), 0, batch.size(), numbers);
      while (buffers.size() < table.size()) {
        buffers.add(empty.copy());
      }
      aggregation.add(batch, numbers, buffers);
      taken += batch.size();
    }
    aggregation.finish(buffers);
    rowsToRest = taken < 2L * buffers.size() ? REST * taken : 0;
    return batchesOf(table, buffers);
  }

  private BatchSource batchesOf(KeyTable table, List<InternalRow> buffers) {
    WordColumn[] keys = new WordColumn[groupSchema.width()];
    Arrays.setAll(keys, table::keys);
    ColumnBatch all = new ColumnBatch(table.size(), keys);
    BatchRow group = new BatchRow(groupSchema);
    JoinedRow joined = new JoinedRow();
    BatchSchema schema = alone.schema().select(alone.ordinals());
    UnsafeProjection pack =
        UnsafeProjection.create(
            IntStream.range(0, schema.width()).mapToObj(schema::type).toArray(DataType[]::new));
    PrimitiveIterator.OfInt left = IntStream.range(0, table.size()).iterator();
    return BatchSource.of(
        Scala.<InternalRow>untilNull(
            () -> {
              if (!left.hasNext()) {
                return null;
              }
              int number = left.nextInt();
              return pack.apply(joined.apply(group.at(all, number), buffers.get(number)));
            }),
        schema);
  }

  /** The fields of a buffer that has taken just this row. */
  private static Stream<Expression> ofOneRow(FilteredAggregate aggregate) {
    DeclarativeAggregate function = (DeclarativeAggregate) aggregate.function();
    Seq<Expression> initial = function.initialValues();
    Map<ExprId, Expression> empty = new HashMap<>();
    for (int field = 0; field < initial.size(); field++) {
      empty.put(function.aggBufferAttributes().apply(field).exprId(), initial.apply(field));
    }
    Expression filter = aggregate.filter();
    return IntStream.range(0, initial.size())
        .mapToObj(
            field -> {
              Expression updated =
                  Substitution.in(function.updateExpressions().apply(field), empty);
              return filter == null ? updated : new If(filter, updated, initial.apply(field));
            });
  }
}
