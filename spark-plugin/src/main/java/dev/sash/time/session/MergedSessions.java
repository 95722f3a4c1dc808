package dev.sash.time.session;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Projections;
import dev.sash.catalyst.expression.Structs;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchRow;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.function.aggregate.AggregateDriver;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** One task's sessions. It holds one session's buffer, and the batches of its two bounds. */
final class MergedSessions {
  /** See {@link SashSessionsExec}. */
  record Shape(
      Seq<Attribute> input,
      int keys,
      int sessionPlace,
      Seq<AggregateFunction> functions,
      boolean evaluates,
      Seq<Attribute> values)
      implements Serializable {

    /** Reads a session's first row, the row that ends last, and the values. */
    UnsafeProjection output() {
      List<Expression> columns =
          Projections.references(
              Columns.concat(Scala.list(input), Scala.list(input), Scala.list(values)));
      List<Expression> output = new ArrayList<>(columns.subList(0, keys));
      output.add(
          sessionPlace,
          Structs.of(
              List.of("start", "end"),
              List.of(columns.get(keys), columns.get(input.size() + keys + 1))));
      output.addAll(columns.subList(2 * input.size(), columns.size()));
      return UnsafeProjection.create(Scala.seq(output));
    }
  }

  private final boolean evaluates;
  private final int startColumn;
  private final int[] bufferColumns;
  private final BatchSource source;
  private final BatchOrdering keys;
  private final AggregateDriver driver;
  private final InternalRow buffer;
  private final InternalRow finalBuffer;
  private final BatchRow stored;
  private final BatchRow opening;
  private final BatchRow closing;
  private final JoinedRow bounds;
  private final JoinedRow joined = new JoinedRow();
  private final UnsafeProjection output;
  private final SQLMetric sessions;

  private ColumnBatch batch = new ColumnBatch(0);
  private ColumnBatch buffers = batch;
  private long[] starts = {};
  private long[] ends = {};
  private int row;

  MergedSessions(Shape shape, Iterator<InternalRow> rows, SQLMetric sessions) {
    BatchSchema schema = BatchSchema.of(shape.input());
    this.sessions = sessions;
    evaluates = shape.evaluates();
    startColumn = shape.keys();
    bufferColumns = IntStream.range(startColumn + 2, schema.width()).toArray();
    source = BatchSource.of(rows, schema);
    keys =
        new BatchOrdering(
            Scala.list(Scala.mapped(shape.input(), Columns::ascending)),
            IntStream.range(0, shape.keys()).toArray(),
            schema);
    driver = AggregateDriver.mergingAsSpark(Scala.list(shape.functions()));
    buffer = driver.newBuffer();
    finalBuffer = driver.newBuffer();
    stored = new BatchRow(schema.select(bufferColumns));
    opening = new BatchRow(schema);
    closing = new BatchRow(schema);
    bounds = new JoinedRow(opening, closing);
    output = shape.output();
  }

  /** Null at the end. */
  @Nullable InternalRow next() {
    if (!hasRow()) {
      return null;
    }
    ColumnBatch firstBatch = batch;
    int first = row;
    long start = starts[row];
    long end = ends[row];
    opening.at(batch, row);
    closing.at(batch, row);
    driver.initialize(buffer);
    do {
      if (ends[row] > end) {
        end = ends[row];
        closing.at(batch, row);
      }
      driver.merge(buffer, stored.at(buffers, row++));
    } while (hasRow() && joins(start, end) && keys.compare(firstBatch, first, batch, row) == 0);
    sessions.add(1);
    return output.apply(joined.apply(bounds, evaluates ? results() : driver.store(buffer)));
  }

  /** Spark's last step merges the session into an empty buffer, which a huge moment can tell. */
  private InternalRow results() {
    driver.initialize(finalBuffer);
    driver.merge(finalBuffer, driver.store(buffer));
    return driver.evaluate(finalBuffer);
  }

  /** Spark lets a gap such as '-1 day 1 second' through, and then groups only equal sessions. */
  private boolean joins(long start, long end) {
    return starts[row] <= end || (starts[row] == start && ends[row] == end);
  }

  private boolean hasRow() {
    if (row < batch.size()) {
      return true;
    }
    ColumnBatch next = source.nextBatch();
    if (next == null) {
      return false;
    }
    batch = next;
    buffers = next.select(bufferColumns);
    starts = next.column(startColumn).words;
    ends = next.column(startColumn + 1).words;
    row = 0;
    return true;
  }
}
