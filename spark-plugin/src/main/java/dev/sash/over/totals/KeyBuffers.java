package dev.sash.over.totals;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Projections;
import dev.sash.column.BatchRow;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.KeyColumns;
import dev.sash.column.KeyTable;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.BatchAggregation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** An aggregation buffer for each of a few keys. It gives up as soon as they are too many. */
final class KeyBuffers {
  private final Totalling totalling;
  private final long maxBytes;
  private final AggregateDriver driver;
  private final Map<UnsafeRow, InternalRow> buffers = new HashMap<>();
  private long bytes;

  KeyBuffers(Totalling totalling, long maxBytes) {
    this.totalling = totalling;
    this.maxBytes = maxBytes;
    this.driver = new AggregateDriver(totalling.aggregates(), totalling.columns());
  }

  /** Says whether all the rows had room. */
  boolean add(Iterator<InternalRow> rows) {
    KeyColumns keys = new KeyColumns(Scala.list(totalling.keys()), totalling.columns());
    KeyTable numbering = new KeyTable(BatchSchema.of(totalling.keys()));
    UnsafeProjection keyOf = UnsafeProjection.create(totalling.keys(), totalling.columns());
    UnsafeProjection pack =
        UnsafeProjection.create(Scala.seq(Projections.references(totalling.columns())));
    BatchSource input = BatchSource.of(rows, keys.input());
    BatchRow row = new BatchRow(keys.input());
    BatchAggregation aggregation =
        new BatchAggregation(totalling.aggregates(), totalling.columns());
    List<InternalRow> byNumber = new ArrayList<>();
    int[] numbers = new int[ColumnBatch.MOST_ROWS];
    for (ColumnBatch batch = input.nextBatch(); batch != null; batch = input.nextBatch()) {
      if (!totalling.keys().isEmpty()) {
        numbering.number(keys.addTo(batch).select(keys.ordinals()), 0, batch.size(), numbers);
      }
      for (int index = 0; index < batch.size(); index++) {
        if (numbers[index] == byNumber.size()) {
          row.at(batch, index);
          InternalRow buffer = bufferOf(keyOf.apply(row), pack.apply(row));
          if (buffer == null) {
            return false;
          }
          byNumber.add(buffer);
        }
      }
      aggregation.add(batch, numbers, byNumber);
    }
    aggregation.finish(byNumber);
    return true;
  }

  /** Adds the stored buffers of later rows, and says whether they had room. */
  boolean merge(Map<UnsafeRow, UnsafeRow> later) {
    for (Map.Entry<UnsafeRow, UnsafeRow> entry : later.entrySet()) {
      InternalRow buffer = bufferOf(entry.getKey(), entry.getValue());
      if (buffer == null) {
        return false;
      }
      driver.merge(buffer, entry.getValue());
    }
    return true;
  }

  /** Empty if they are too large: a buffer may hold a long string. */
  Optional<Map<UnsafeRow, UnsafeRow>> stored() {
    return rowsOf(driver::store);
  }

  Optional<Map<UnsafeRow, UnsafeRow>> results() {
    UnsafeProjection pack =
        UnsafeProjection.create(
            totalling.aggregates().stream()
                .map(aggregate -> aggregate.function().dataType())
                .toArray(DataType[]::new));
    return rowsOf(buffer -> pack.apply(driver.evaluate(buffer)));
  }

  private Optional<Map<UnsafeRow, UnsafeRow>> rowsOf(Function<InternalRow, UnsafeRow> form) {
    Map<UnsafeRow, UnsafeRow> rows = new HashMap<>();
    long size = 0;
    for (Map.Entry<UnsafeRow, InternalRow> entry : buffers.entrySet()) {
      UnsafeRow row = form.apply(entry.getValue());
      size += entry.getKey().getSizeInBytes() + row.getSizeInBytes();
      if (size > maxBytes) {
        return Optional.empty();
      }
      rows.put(entry.getKey(), row.copy());
    }
    return Optional.of(rows);
  }

  /** A new buffer is reckoned to keep as much as the first row that it is given. */
  private @Nullable InternalRow bufferOf(UnsafeRow key, UnsafeRow first) {
    InternalRow buffer = buffers.get(key);
    if (buffer == null && buffers.size() < totalling.maxKeys() && bytes < maxBytes) {
      buffer = driver.newBuffer();
      buffers.put(key.copy(), buffer);
      bytes +=
          key.getSizeInBytes() + Math.max(first.getSizeInBytes(), Long.BYTES * buffer.numFields());
    }
    return buffer;
  }
}
