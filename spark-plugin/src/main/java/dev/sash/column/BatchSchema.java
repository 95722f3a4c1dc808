package dev.sash.column;

import dev.sash.catalyst.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.UserDefinedType;
import scala.collection.immutable.Seq;

/** The types of a batch's columns, and how many rows and bytes such a batch may have. */
public final class BatchSchema {
  /** For the words of all columns together, and again for all heaps. */
  private static final int BATCH_WORDS = 1 << 18;

  /** Less than half of the smallest region of G1, which handles larger arrays badly. */
  private static final int COLUMN_HEAP_WORDS = 1 << 15;

  private final DataType[] types;
  private final ValueLayout[] layouts;
  private final int mostRows;
  private final int mostHeapWords;

  public BatchSchema(List<DataType> types) {
    this.types = types.stream().map(BatchSchema::stored).toArray(DataType[]::new);
    this.layouts = Arrays.stream(this.types).map(ValueLayout::of).toArray(ValueLayout[]::new);
    int heaps = (int) IntStream.range(0, width()).filter(this::holdsBytes).count();
    this.mostRows = Math.max(1, Math.min(ColumnBatch.MOST_ROWS, BATCH_WORDS / (width() + 1)));
    this.mostHeapWords = Math.min(COLUMN_HEAP_WORDS, BATCH_WORDS / (heaps + 1));
  }

  public static BatchSchema of(Seq<? extends Expression> columns) {
    return new BatchSchema(Scala.list(columns).stream().map(Expression::dataType).toList());
  }

  private static DataType stored(DataType type) {
    return type instanceof UserDefinedType<?> user ? stored(user.sqlType()) : type;
  }

  /** With one more column. */
  public BatchSchema plus(DataType type) {
    return new BatchSchema(List.of(ArrayUtils.add(types, type)));
  }

  public BatchSchema select(int[] ordinals) {
    return new BatchSchema(Arrays.stream(ordinals).mapToObj(this::type).toList());
  }

  public int width() {
    return types.length;
  }

  public DataType type(int ordinal) {
    return types[ordinal];
  }

  public ValueLayout layout(int ordinal) {
    return layouts[ordinal];
  }

  /** Whether the column's words are {@link ByteValues}. */
  public boolean holdsBytes(int ordinal) {
    return layouts[ordinal] == ValueLayout.OBJECT;
  }

  public int mostRows() {
    return mostRows;
  }

  /** A batch ends with the row that takes one of its heaps past this size. */
  public int mostHeapWords() {
    return mostHeapWords;
  }
}
