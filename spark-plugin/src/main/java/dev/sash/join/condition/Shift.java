package dev.sash.join.condition;

import dev.sash.catalyst.shim.TimestampArithmetic;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampType;
import scala.Option;

/**
 * A value plus a constant number of its type's units.
 *
 * @param calendar the zone whose days the whole days of the amount are, if those differ in length
 */
public record Shift(Expression base, long amount, Optional<ZoneId> calendar) {
  public static final long DAY = TimeUnit.DAYS.toMicros(1);

  public static Optional<Shift> of(Expression value) {
    boolean subtracts = value instanceof Subtract || value instanceof DateSub;
    boolean isSum =
        (value instanceof Add || value instanceof Subtract)
            ? Safety.isExact((BinaryArithmetic) value)
            : value instanceof DateAdd || value instanceof DateSub;
    if (!isSum && !TimestampArithmetic.addsInterval(value)) {
      return Optional.empty();
    }
    int constant = value instanceof Add && value.children().head() instanceof Literal ? 0 : 1;
    return amountOf(value.children().apply(constant))
        .map(
            amount ->
                new Shift(
                    value.children().apply(1 - constant),
                    subtracts ? -amount : amount,
                    isSum || Math.abs(amount) < DAY
                        ? Optional.empty()
                        : unevenZone(value, value.dataType())));
  }

  /** Of a constant whole number, or interval of days or less. */
  static Optional<Long> amountOf(Expression value) {
    return value instanceof Literal literal
            && (literal.dataType() instanceof IntegralType
                || literal.dataType() instanceof DayTimeIntervalType)
            && literal.value() instanceof Number number
            && Math.abs(number.doubleValue()) < Bound.FARTHEST
        ? Optional.of(number.longValue())
        : Optional.empty();
  }

  /** The zone in which an operation on times of this type counts, if its clocks ever change. */
  public static Optional<ZoneId> unevenZone(Expression operation, DataType times) {
    return times instanceof TimestampType && operation instanceof TimeZoneAwareExpression zoned
        ? Optional.of(zoned.zoneId()).filter(zone -> !zone.getRules().isFixedOffset())
        : Optional.empty();
  }

  /** A counted value plus so many of its units. Days last 24 hours. */
  public static Expression plus(Expression value, long amount) {
    if (value.dataType() instanceof DateType) {
      return new DateAdd(value, Extremes.count(amount, DataTypes.IntegerType));
    }
    return value.dataType() instanceof IntegralType
        ? new Add(value, Extremes.count(amount, value.dataType()))
        : TimestampArithmetic.addInterval(
            value, new Literal(amount, DataTypes.createDayTimeIntervalType()), Option.apply("UTC"));
  }
}
