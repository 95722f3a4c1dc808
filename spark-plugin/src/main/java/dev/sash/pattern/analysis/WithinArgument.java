package dev.sash.pattern.analysis;

import dev.sash.catalyst.expression.Constants;
import dev.sash.pattern.engine.Within;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Reads what follows WITHIN. */
final class WithinArgument {
  private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

  private WithinArgument() {}

  static Within read(Expression argument, Seq<SortOrder> order) {
    if (order.isEmpty()) {
      throw Lowering.refusal(
          argument, "WITHIN measures by the first ORDER BY key. Add an ORDER BY.");
    } else if (!Constants.isConstant(argument)) {
      throw Lowering.refusal(
          argument,
          "WITHIN needs a constant, such as INTERVAL 1 HOUR, and %s is none."
              .formatted(argument.sql()));
    }
    SortOrder key = order.head();
    DataType type = key.dataType();
    CalendarInterval length = length(Constants.fold(argument), type);
    if (length == null) {
      throw Lowering.refusal(
          argument,
          ("WITHIN %s cannot measure the first ORDER BY key, which is %s. A date or a timestamp takes an interval, such as"
                  + " INTERVAL 1 HOUR, and a whole number takes a whole number.")
              .formatted(argument.sql(), type.sql()));
    } else if (length.months < 0 || length.days < 0 || length.microseconds < 0) {
      throw Lowering.refusal(
          argument, "WITHIN cannot be negative, and is %s.".formatted(argument.sql()));
    }
    ZoneId zone =
        type instanceof TimestampType
            ? DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone())
            : ZoneOffset.UTC;
    return new Within(
        length.months,
        length.days,
        length.microseconds,
        zone,
        type,
        key.isAscending(),
        key.nullOrdering().equals(NullsFirst$.MODULE$));
  }

  private static @Nullable CalendarInterval length(Literal constant, DataType key) {
    Object value = constant.value();
    DataType type = constant.dataType();
    if (value == null) {
      return null;
    } else if (key instanceof IntegralType) {
      return type instanceof IntegralType
          ? new CalendarInterval(0, 0, ((Number) value).longValue())
          : null;
    } else if (!(key instanceof DateType
        || key instanceof TimestampType
        || key instanceof TimestampNTZType)) {
      return null;
    } else if (type instanceof DayTimeIntervalType) {
      long micros = (Long) value;
      return new CalendarInterval(0, (int) (micros / MICROS_PER_DAY), micros % MICROS_PER_DAY);
    } else if (type instanceof YearMonthIntervalType) {
      return new CalendarInterval((Integer) value, 0, 0);
    }
    return value instanceof UTF8String text
        ? IntervalUtils.safeStringToInterval(text)
        : value instanceof CalendarInterval interval ? interval : null;
  }
}
