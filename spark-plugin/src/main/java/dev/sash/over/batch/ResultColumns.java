package dev.sash.over.batch;

import dev.sash.catalyst.Scala;
import dev.sash.column.BatchRow;
import dev.sash.column.BatchSchema;
import dev.sash.column.ColumnBatch;
import dev.sash.column.ColumnWriter;
import dev.sash.column.ValueLayout;
import dev.sash.column.WordColumn;
import dev.sash.operator.Slots;
import dev.sash.over.frame.Framing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Turns the values that the functions leave in their fields into the operator's new columns. */
final class ResultColumns {
  /** An object can have any size, so few of them are held at a time. */
  private static final int ROWS_WITH_OBJECTS = 16;

  private static final int LARGE_WORDS = 1 << 10;
  private static final int COMPUTED = -1;

  private final BatchSchema schema;
  private final ColumnWriter[] writers;

  /** The field that each column is a copy of, if it is. */
  private final int[] fields;

  private final @Nullable UnsafeProjection others;
  private final BatchRow input;
  private final JoinedRow joined = new JoinedRow();
  private final int mostAtATime;
  private int rowsAtATime;
  private int size;

  ResultColumns(ResultFields results, BatchSchema inputSchema) {
    List<Expression> expressions = results.expressions();
    List<Expression> computed = new ArrayList<>();
    schema = BatchSchema.of(Scala.seq(expressions));
    writers = new ColumnWriter[schema.width()];
    fields = new int[schema.width()];
    for (int column = 0; column < fields.length; column++) {
      writers[column] = new ColumnWriter(schema.layout(column));
      fields[column] = copiedField(expressions.get(column), inputSchema.width());
      if (fields[column] == COMPUTED) {
        computed.add(expressions.get(column));
      }
    }
    others = computed.isEmpty() ? null : UnsafeProjection.create(Scala.seq(computed));
    input = new BatchRow(inputSchema);
    boolean objects =
        results.types().stream()
            .anyMatch(
                type ->
                    ValueLayout.of(type) == ValueLayout.OBJECT && !(type instanceof DecimalType));
    mostAtATime = objects ? ROWS_WITH_OBJECTS : Framing.BATCH;
    rowsAtATime = objects ? 1 : mostAtATime;
  }

  private static int copiedField(Expression result, int inputFields) {
    Expression value = result instanceof Alias alias ? alias.child() : result;
    if (value instanceof MakeDecimal unscaled && ResultFields.isUnscaledCopy(unscaled)) {
      value = unscaled.child();
    }
    DataType type = value.dataType();
    boolean isPlain =
        ValueLayout.of(type) == ValueLayout.OBJECT
            ? type instanceof StringType || type instanceof DecimalType
            : !(type instanceof DecimalType);
    return isPlain && value instanceof BoundReference field && field.ordinal() >= inputFields
        ? field.ordinal() - inputFields
        : COMPUTED;
  }

  int mostAtATime() {
    return mostAtATime;
  }

  /** One, while results are large. */
  int rowsAtATime() {
    return rowsAtATime;
  }

  /** How many rows have been added since the start. After an exception too. */
  int size() {
    return size;
  }

  boolean isFull() {
    return size >= schema.mostRows() || heapWords() > schema.mostHeapWords();
  }

  private long heapWords() {
    long words = 0;
    for (ColumnWriter writer : writers) {
      words = Math.max(words, writer.heapWords());
    }
    return words;
  }

  void start(int rows) {
    size = 0;
    for (ColumnWriter writer : writers) {
      writer.start(Math.min(rows, schema.mostRows() + mostAtATime));
    }
  }

  /** Adds the values of so many rows, of which the first is row {@code first} of the batch. */
  void add(Slots values, int count, ColumnBatch batch, int first) {
    long before = heapWords();
    for (int column = 0; column < fields.length; column++) {
      if (fields[column] != COMPUTED) {
        copy(values, count, column);
      }
    }
    if (others == null) {
      size += count;
    } else {
      compute(others, values, count, batch, first);
    }
    rowsAtATime = heapWords() - before > (long) count * LARGE_WORDS ? 1 : mostAtATime;
  }

  private void compute(
      UnsafeProjection projection, Slots values, int count, ColumnBatch batch, int first) {
    for (int index = 0; index < count; index++, size++) {
      UnsafeRow row =
          projection.apply(joined.apply(input.at(batch, first + index), values.at(index)));
      for (int column = 0, field = 0; column < fields.length; column++) {
        if (fields[column] == COMPUTED) {
          writers[column].set(size, row, field++);
        }
      }
    }
  }

  private void copy(Slots values, int count, int column) {
    ColumnWriter writer = writers[column];
    long[] words = writer.words();
    int field = fields[column];
    boolean isBytes = schema.holdsBytes(column);
    DataType type = schema.type(column);
    for (int index = 0; index < count; index++) {
      if (values.at(index).isNullAt(field)) {
        writer.setNull(size + index);
      } else if (!isBytes) {
        words[size + index] = values.getLong(field);
      } else if (type instanceof DecimalType wide) {
        writer.set(size + index, values.getDecimal(field, wide.precision(), wide.scale()), wide);
      } else {
        writer.set(size + index, values.getUTF8String(field));
      }
    }
  }

  WordColumn[] finish() {
    return Arrays.stream(writers).map(writer -> writer.finish(size)).toArray(WordColumn[]::new);
  }
}
