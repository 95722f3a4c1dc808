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
import dev.sash.memory.Rounds;
import dev.sash.memory.TaskPages;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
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
import scala.collection.immutable.Seq;

/**
 * Turns rows into groups with buffers. Times seldom repeat, and then each row gets a buffer of its
 * own with no look-up. Now and then a round of rows is combined, and that goes on while it pays.
 */
final class PartialBuffers {
  /** A round ends with the batch that fills it, or when memory is short. */
  private static final long MOST_ROUND_BYTES = 4 << 20;

  private static final long BUFFER_OVERHEAD_BYTES = 64;

  /** After a round that does not halve its rows, so many times as many are not combined. */
  private static final int REST = 32;

  private final List<FilteredAggregate> aggregates;
  private final Seq<Attribute> input;

  private final KeyColumns groups;
  private final BatchSchema groupSchema;
  private final KeyColumns alone;
  private final BatchSchema schema;
  private final AggregateDriver driver;
  private final int[] numbers = new int[ColumnBatch.MOST_ROWS];

  private long rowsToRest;

  PartialBuffers(
      List<Expression> groups, List<FilteredAggregate> aggregates, Seq<Attribute> input) {
    this.aggregates = aggregates;
    this.input = input;

    this.groups = new KeyColumns(groups, input);
    this.groupSchema = this.groups.schema().select(this.groups.ordinals());
    this.alone =
        new KeyColumns(
            Stream.concat(groups.stream(), aggregates.stream().flatMap(PartialBuffers::ofOneRow))
                .toList(),
            input);
    this.schema = alone.schema().select(alone.ordinals());
    this.driver = new AggregateDriver(aggregates, input);
  }

  BatchSource of(BatchSource rows, TaskPages memory) {
    return new Rounds(
        inParts(rows), () -> rowsToRest > 0 ? new Resting() : new Combining(), schema, memory);
  }

  /** The buffers of many aggregates are wider than their rows, so a batch holds fewer of them. */
  private BatchSource inParts(BatchSource rows) {
    Deque<ColumnBatch> parts = new ArrayDeque<>();
    return () -> {
      ColumnBatch batch = parts.isEmpty() ? rows.nextBatch() : null;
      for (int from = 0; batch != null && from < batch.size(); from += schema.mostRows()) {
        int to = Math.min(batch.size(), from + schema.mostRows());
        parts.add(batch.slice(from, to, alone.input()));
      }
      return parts.poll();
    };
  }

  private BatchSource batchesOf(KeyTable table, List<InternalRow> buffers) {
    WordColumn[] keys = new WordColumn[groupSchema.width()];
    Arrays.setAll(keys, table::keys);
    ColumnBatch all = new ColumnBatch(table.size(), keys);
    BatchRow group = new BatchRow(groupSchema);
    JoinedRow joined = new JoinedRow();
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

  /** One batch, with a buffer for each row. */
  private final class Resting implements Rounds.Round {
    private ColumnBatch buffers = new ColumnBatch(0);

    @Override
    public void add(ColumnBatch batch) {
      rowsToRest -= batch.size();
      buffers = alone.addTo(batch).select(alone.ordinals());
    }

    @Override
    public long bytes() {
      return buffers.bytes();
    }

    @Override
    public boolean isFull() {
      return true;
    }

    @Override
    public BatchSource finish() {
      return BatchSource.once(buffers);
    }
  }

  /** A buffer for each key and time. */
  private final class Combining implements Rounds.Round {
    private final KeyTable table = new KeyTable(groupSchema);
    private final BatchAggregation aggregation = new BatchAggregation(aggregates, input);
    private final UnsafeRow empty = (UnsafeRow) driver.newBuffer();
    private final List<InternalRow> buffers = new ArrayList<>();
    private long taken;

    @Override
    public void add(ColumnBatch batch) {
      table.number(groups.addTo(batch).select(groups.ordinals()), 0, batch.size(), numbers);
      while (buffers.size() < table.size()) {
        buffers.add(empty.copy());
      }
      aggregation.add(batch, numbers, buffers);
      taken += batch.size();
    }

    @Override
    public long bytes() {
      return table.bytes() + (BUFFER_OVERHEAD_BYTES + empty.getSizeInBytes()) * buffers.size();
    }

    @Override
    public boolean isFull() {
      return bytes() >= MOST_ROUND_BYTES;
    }

    @Override
    public BatchSource finish() {
      aggregation.finish(buffers);
      rowsToRest = taken < 2L * buffers.size() ? REST * taken : 0;
      return batchesOf(table, buffers);
    }
  }
}
