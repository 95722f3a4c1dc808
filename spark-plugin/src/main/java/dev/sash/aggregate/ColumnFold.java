package dev.sash.aggregate;

import dev.sash.catalyst.expression.Projections;
import dev.sash.memory.ValueLayout;
import dev.sash.memory.column.ColumnBatch;
import dev.sash.memory.column.WordColumn;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import scala.collection.immutable.Seq;

/** COUNT, SUM, AVG, MIN, MAX or a {@link Magnitude} of one column, for each of some groups. */
final class ColumnFold {
  private static final int NO_COLUMN = -1;
  private static final WordColumn NO_NULLS = new WordColumn(new long[0], null);

  private enum Kind {
    COUNT,
    WHOLE_SUM,
    DOUBLE_SUM,
    AVERAGE,
    MAGNITUDE,
    MIN,
    MAX
  }

  private final Kind kind;
  private final int ordinal;
  private final ValueLayout layout;
  private final int field;
  private long[] counts = {};
  private long[] wholes = {};
  private double[] doubles = {};

  private ColumnFold(Kind kind, int ordinal, ValueLayout layout, int field) {
    this.kind = kind;
    this.ordinal = ordinal;
    this.layout = layout;
    this.field = field;
  }

  /** Empty for any other aggregate. Its fields of a buffer start at {@code field}. */
  static Optional<ColumnFold> of(FilteredAggregate aggregate, Seq<Attribute> input, int field) {
    AggregateFunction function = aggregate.function();
    boolean magnitude = Magnitude.isOne(aggregate);
    if (function.children().size() != 1 || (aggregate.filter() != null && !magnitude)) {
      return Optional.empty();
    }
    Expression value = function.children().head();
    if (magnitude && value instanceof Abs size && size.child() instanceof Cast cast) {
      value = cast.child();
    } else if (function instanceof Count && value instanceof Literal && !value.nullable()) {
      return Optional.of(new ColumnFold(Kind.COUNT, NO_COLUMN, ValueLayout.LONG, field));
    }
    return Projections.bind(value, input) instanceof BoundReference column
        ? kindOf(function, column, magnitude)
            .map(
                kind ->
                    new ColumnFold(
                        kind, column.ordinal(), ValueLayout.of(column.dataType()), field))
        : Optional.empty();
  }

  private static Optional<Kind> kindOf(
      AggregateFunction function, BoundReference column, boolean magnitude) {
    ValueLayout layout = ValueLayout.of(column.dataType());
    if (function instanceof Count) {
      return Optional.of(Kind.COUNT);
    } else if (column.dataType() instanceof DecimalType) {
      return Optional.empty();
    } else if (function instanceof Min || function instanceof Max) {
      return Optional.of(function instanceof Min ? Kind.MIN : Kind.MAX)
          .filter(kind -> layout == ValueLayout.INT || layout == ValueLayout.LONG);
    } else if (!(column.dataType() instanceof NumericType)) {
      return Optional.empty();
    } else if (magnitude || function instanceof Average) {
      return Optional.of(magnitude ? Kind.MAGNITUDE : Kind.AVERAGE);
    }
    // TRY_SUM has a second field.
    return function instanceof Sum && function.aggBufferAttributes().size() == 1
        ? Optional.of(layout.isFloatingPoint() ? Kind.DOUBLE_SUM : Kind.WHOLE_SUM)
        : Optional.empty();
  }

  void add(ColumnBatch batch, int[] groups, int groupCount) {
    if (counts.length < groupCount) {
      counts = Arrays.copyOf(counts, 2 * groupCount);
      wholes = Arrays.copyOf(wholes, counts.length);
      doubles = Arrays.copyOf(doubles, counts.length);
    }
    WordColumn column = ordinal == NO_COLUMN ? NO_NULLS : batch.column(ordinal);
    switch (kind) {
      case COUNT -> count(column, groups, batch.size());
      case WHOLE_SUM -> addWholes(column, groups, batch.size());
      case MIN, MAX -> select(column, groups, batch.size());
      default -> addDoubles(column, groups, batch.size());
    }
  }

  private void count(WordColumn column, int[] groups, int size) {
    for (int row = 0; row < size; row++) {
      counts[groups[row]] += column.isNull(row) ? 0 : 1;
    }
  }

  private void addWholes(WordColumn column, int[] groups, int size) {
    for (int row = 0; row < size; row++) {
      if (!column.isNull(row)) {
        int group = groups[row];
        counts[group]++;
        wholes[group] = Math.addExact(wholes[group], column.words[row]);
      }
    }
  }

  private void select(WordColumn column, int[] groups, int size) {
    boolean least = kind == Kind.MIN;
    for (int row = 0; row < size; row++) {
      if (!column.isNull(row)) {
        int group = groups[row];
        long value = column.words[row];
        long best = counts[group]++ == 0 ? value : wholes[group];
        wholes[group] = least ? Math.min(best, value) : Math.max(best, value);
      }
    }
  }

  private void addDoubles(WordColumn column, int[] groups, int size) {
    boolean sizes = kind == Kind.MAGNITUDE;
    for (int row = 0; row < size; row++) {
      double value = layout.asDouble(column.words[row]);
      if (!column.isNull(row) && (!sizes || Double.isFinite(value))) {
        int group = groups[row];
        counts[group]++;
        doubles[group] += sizes ? Math.abs(value) : value;
      }
    }
  }

  /** A group with no values keeps Spark's first buffer. */
  void writeTo(List<InternalRow> buffers) {
    for (int group = 0; group < Math.min(buffers.size(), counts.length); group++) {
      if (counts[group] > 0) {
        write(group, buffers.get(group));
      }
    }
  }

  private void write(int group, InternalRow buffer) {
    switch (kind) {
      case COUNT -> buffer.setLong(field, counts[group]);
      case DOUBLE_SUM, MAGNITUDE -> buffer.setDouble(field, doubles[group]);
      case AVERAGE -> {
        buffer.setDouble(field, doubles[group]);
        buffer.setLong(field + 1, counts[group]);
      }
      default -> {
        if (kind != Kind.WHOLE_SUM && layout == ValueLayout.INT) {
          buffer.setInt(field, (int) wholes[group]);
        } else {
          buffer.setLong(field, wholes[group]);
        }
      }
    }
  }
}
