package dev.sash.function.aggregate;

import dev.sash.catalyst.Scala;
import dev.sash.function.Kind;
import dev.sash.function.Traits;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import scala.Option;

/**
 * Tells whether values can be added in any groups without an overflow that Spark's order of
 * additions would not have had. They can while the sum of their sizes is below the limit.
 *
 * @param sum the sum of the finite values' sizes, a DOUBLE
 */
public record Magnitude(FilteredAggregate sum, double limit) implements java.io.Serializable {
  /** Its fourth power, as in a kurtosis, is still a finite double. */
  private static final double FLOATING_LIMIT = 1e70;

  /** What to watch so that the function can be regrouped. For most, nothing. */
  public static List<Magnitude> of(Expression function) {
    return Traits.of(function).adds()
        ? Scala.list(function.children()).stream()
            .flatMap(value -> of(value, function).stream())
            .toList()
        : List.of();
  }

  /** Whether this field of some results, the value of {@link #sum}, is within the limit. */
  public boolean isSafe(InternalRow results, int field) {
    return results.isNullAt(field) || results.getDouble(field) < limit;
  }

  private static Optional<Magnitude> of(Expression value, Expression function) {
    DataType type = value.dataType();
    if (type instanceof DoubleType || type instanceof FloatType) {
      return watch(value, FLOATING_LIMIT);
    } else if (type instanceof DecimalType decimal) {
      int digits = Math.min(decimal.precision() + 10, DecimalType.MAX_PRECISION());
      return watch(value, Math.pow(10, digits - decimal.scale()) / 2);
    } else if (type instanceof DayTimeIntervalType) {
      return watch(whole(cast(value, DayTimeIntervalType.DEFAULT())), 0x1p62 / 1e6);
    } else if (type instanceof YearMonthIntervalType) {
      return watch(whole(cast(value, YearMonthIntervalType.DEFAULT())), 0x1p30);
    }
    return type instanceof LongType && Traits.of(function).kind() == Kind.SUM
        ? watch(value, 0x1p62)
        : Optional.empty();
  }

  static boolean isOne(FilteredAggregate aggregate) {
    return aggregate.function() instanceof Sum sum
        && sum.child() instanceof Abs size
        && size.child() instanceof Cast cast
        && cast.dataType() instanceof DoubleType
        && isFinite(size).equals(aggregate.filter());
  }

  private static Optional<Magnitude> watch(Expression value, double limit) {
    Expression size = new Abs(cast(value, DataTypes.DoubleType), false);
    return Optional.of(new Magnitude(new FilteredAggregate(new Sum(size), isFinite(size)), limit));
  }

  private static Expression isFinite(Expression size) {
    return new LessThan(size, Literal.create(Double.POSITIVE_INFINITY, DataTypes.DoubleType));
  }

  private static Expression whole(Expression interval) {
    return cast(interval, DataTypes.LongType);
  }

  private static Expression cast(Expression value, DataType type) {
    return new Cast(value, type, Option.empty());
  }
}
