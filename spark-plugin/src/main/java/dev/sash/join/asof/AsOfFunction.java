package dev.sash.join.asof;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.call.BuiltInFunction;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Constants;
import dev.sash.join.condition.Shift;
import dev.sash.join.condition.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** What {@code asof_join} filters a plain join by. The options mean what they do in pandas. */
public final class AsOfFunction {
  private static final String USAGE =
      "sash_asof(left_time, right_time, direction, allow_exact_matches, tolerance) - In a filter on a join, makes that an as-of join.";

  public static final BuiltInFunction MATCH =
      new BuiltInFunction(
          BuiltInFunction.describe(AsOfFunction.class, "misc_funcs", USAGE),
          given -> match(Scala.list(given)));

  private AsOfFunction() {}

  private static Expression match(List<Expression> given) {
    if (given.size() != 5 || !given.subList(2, 5).stream().allMatch(Constants::isConstant)) {
      throw invalid("Give two times and three constants, as in " + USAGE);
    }
    Expression left = given.get(0);
    Expression right = given.get(1);
    boolean areNumbers =
        left.dataType() instanceof NumericType && right.dataType() instanceof NumericType;
    if (!areNumbers && !(isTime(left.dataType()) && left.dataType().equals(right.dataType()))) {
      throw invalid(
          "`on` must be a number, or a date or timestamp of one type, on both sides. It is %s and %s."
              .formatted(left.dataType().sql(), right.dataType().sql()));
    }
    String direction = String.valueOf(Constants.fold(given.get(2)).value());
    boolean exact = Boolean.TRUE.equals(Constants.fold(given.get(3)).value());
    Expression behind = exact ? new GreaterThanOrEqual(left, right) : new GreaterThan(left, right);
    List<Expression> conjuncts = new ArrayList<>();
    conjuncts.add(
        switch (direction.strip().toLowerCase(Locale.ROOT)) {
          case "backward" -> AsOfMatch.of(behind);
          case "forward" -> AsOfMatch.of(behind.withNewChildren(Scala.seqOf(right, left)));
          case "nearest" ->
              new AsOfMatch(behind, new Abs(new Subtract(number(left), number(right))));
          default ->
              throw invalid(
                  "`direction` must be backward, forward or nearest, not '%s'."
                      .formatted(direction));
        });
    Literal tolerance = Constants.fold(given.get(4));
    if (tolerance.value() != null) {
      if (!direction.strip().equalsIgnoreCase("forward")) {
        conjuncts.add(new GreaterThanOrEqual(right, moved(left, tolerance, -1)));
      }
      if (!direction.strip().equalsIgnoreCase("backward")) {
        conjuncts.add(new LessThanOrEqual(right, moved(left, tolerance, 1)));
      }
    }
    return Values.all(conjuncts);
  }

  private static boolean isTime(DataType type) {
    return type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType;
  }

  /** In a type whose differences cannot overflow. */
  private static Expression number(Expression time) {
    if (isTime(time.dataType())) {
      return number(new UnixMicros(new Cast(time, DataTypes.TimestampType, Option.apply("UTC"))));
    }
    return time.dataType() instanceof IntegralType
        ? Values.cast(time, DataTypes.createDecimalType(20, 0))
        : time;
  }

  private static Expression moved(Expression time, Literal tolerance, int sign) {
    if (isTime(time.dataType())) {
      long micros = micros(tolerance);
      return Shift.plus(
          time, sign * (time.dataType() instanceof DateType ? micros / Shift.DAY : micros));
    }
    if (!(tolerance.dataType() instanceof NumericType)
        || !((Double) Constants.fold(Values.cast(tolerance, DataTypes.DoubleType)).value() >= 0)) {
      throw invalid(
          "With a number as the time, `tolerance` must be a number of 0 or more, not %s."
              .formatted(tolerance.sql()));
    }
    // In the time's own kind of number, so that every comparison has the time as it is.
    Expression amount = tolerance;
    if (time.dataType() instanceof IntegralType) {
      amount = Constants.fold(Values.cast(tolerance, DataTypes.LongType));
    } else if (time.dataType() instanceof DecimalType) {
      amount = Literal$.MODULE$.apply(new BigDecimal(tolerance.value().toString()));
    }
    return sign > 0 ? new Add(time, amount) : new Subtract(time, amount);
  }

  private static long micros(Literal tolerance) {
    Object value =
        tolerance.value() instanceof UTF8String text
            ? IntervalUtils.safeStringToInterval(text)
            : tolerance.value();
    long micros = -1;
    if (value instanceof CalendarInterval interval && interval.months == 0) {
      micros = Math.addExact(Math.multiplyExact(interval.days, Shift.DAY), interval.microseconds);
    } else if (value instanceof Long length
        && tolerance.dataType() instanceof DayTimeIntervalType) {
      micros = length;
    }
    if (micros < 0) {
      throw invalid(
          "With a date or a timestamp, `tolerance` must be a duration such as '5 minutes', with no months and not negative. It is %s."
              .formatted(tolerance.sql()));
    }
    return micros;
  }

  private static RuntimeException invalid(String message) {
    return Errors.analysis(Condition.INVALID_ARGUMENT, message);
  }
}
