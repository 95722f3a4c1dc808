package dev.sash.function.aggregate;

import dev.sash.catalyst.expression.Projections;
import dev.sash.column.ColumnBatch;
import dev.sash.column.ValueLayout;
import dev.sash.column.WordColumn;
import dev.sash.function.Kind;
import dev.sash.function.Traits;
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
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import scala.collection.immutable.Seq;

/** COUNT, SUM, AVG, MIN, MAX or a {@link Magnitude} of one column, for each of some groups. */
final class ColumnFold {
  private static final int NO_COLUMN = -1;
  private static final WordColumn NO_NULLS = new WordColumn(new long[0], null);

  private enum Step {
    COUNT,
    WHOLE_SUM,
    DOUBLE_SUM,
    AVERAGE,
    MAGNITUDE,
    MIN,
    MAX
  }

  private final Step step;
  private final int ordinal;
  private final ValueLayout layout;
  private final int field;
  private long[] counts = {};
  private long[] wholes = {};
  private double[] doubles = {};

  private ColumnFold(Step step, int ordinal, ValueLayout layout, int field) {
    this.step = step;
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
    } else if (Traits.of(function).kind() == Kind.COUNT
        && value instanceof Literal
        && !value.nullable()) {
      return Optional.of(new ColumnFold(Step.COUNT, NO_COLUMN, ValueLayout.LONG, field));
    }
    return Projections.bind(value, input) instanceof BoundReference column
        ? stepOf(function, column, magnitude)
            .map(
                step ->
                    new ColumnFold(
                        step, column.ordinal(), ValueLayout.of(column.dataType()), field))
        : Optional.empty();
  }

  private static Optional<Step> stepOf(
      AggregateFunction function, BoundReference column, boolean magnitude) {
    ValueLayout layout = ValueLayout.of(column.dataType());
    Kind kind = Traits.of(function).kind();
    if (kind == Kind.COUNT) {
      return Optional.of(Step.COUNT);
    } else if (column.dataType() instanceof DecimalType) {
      return Optional.empty();
    } else if (kind.is(Kind.MIN, Kind.MAX)) {
      return Optional.of(kind == Kind.MIN ? Step.MIN : Step.MAX)
          .filter(step -> layout == ValueLayout.INT || layout == ValueLayout.LONG);
    } else if (!(column.dataType() instanceof NumericType)) {
      return Optional.empty();
    } else if (magnitude || kind == Kind.AVERAGE) {
      return Optional.of(magnitude ? Step.MAGNITUDE : Step.AVERAGE);
    }
    // TRY_SUM has a second field.
    return kind == Kind.SUM && function.aggBufferAttributes().size() == 1
        ? Optional.of(layout.isFloatingPoint() ? Step.DOUBLE_SUM : Step.WHOLE_SUM)
        : Optional.empty();
  }

  void add(ColumnBatch batch, int[] groups, int groupCount) {
    if (counts.length < groupCount) {
      counts = Arrays.copyOf(counts, 2 * groupCount);
      wholes = Arrays.copyOf(wholes, counts.length);
      doubles = Arrays.copyOf(doubles, counts.length);
    }
    WordColumn column = ordinal == NO_COLUMN ? NO_NULLS : batch.column(ordinal);
    switch (step) {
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
    boolean least = step == Step.MIN;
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
    boolean sizes = step == Step.MAGNITUDE;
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
    switch (step) {
      case COUNT -> buffer.setLong(field, counts[group]);
      case DOUBLE_SUM, MAGNITUDE -> buffer.setDouble(field, doubles[group]);
      case AVERAGE -> {
        buffer.setDouble(field, doubles[group]);
        buffer.setLong(field + 1, counts[group]);
      }
      default -> {
        if (step != Step.WHOLE_SUM && layout == ValueLayout.INT) {
          buffer.setInt(field, (int) wholes[group]);
        } else {
          buffer.setLong(field, wholes[group]);
        }
      }
    }
  }
}
