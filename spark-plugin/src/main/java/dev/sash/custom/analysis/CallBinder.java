package dev.sash.custom.analysis;

import static java.util.Objects.requireNonNull;

import dev.sash.api.Clock;
import dev.sash.api.Constant;
import dev.sash.api.Parameter;
import dev.sash.catalyst.Scala;
import dev.sash.catalyst.call.CallArguments;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Constants;
import dev.sash.custom.codec.FunctionClass;
import dev.sash.custom.codec.Invocation;
import dev.sash.trigger.WindowFunctionException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestamp;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Matches a call's arguments and its input's columns to what the function reads. */
final class CallBinder {
  /**
   * A call that passed every check.
   *
   * @param inputs the row's time, then the columns that the function reads
   */
  record Binding(Invocation invocation, List<Expression> inputs) {}

  private final FunctionClass function;
  private final LogicalPlan input;
  private final SQLConf conf = SQLConf.get();

  CallBinder(FunctionClass function, LogicalPlan input) {
    this.function = function;
    this.input = input;
  }

  Binding bind(WindowCall call) {
    CallArguments given =
        new CallArguments(
            function.arguments().stream().map(Parameter::name).toList(),
            List.of(EventTimeColumn.ARGUMENT),
            Scala.list(call.children()),
            this::refusal);
    Map<String, Object> constants = new LinkedHashMap<>();
    List<Expression> columns = new ArrayList<>();
    for (Parameter parameter : function.signature().parameters()) {
      String name = parameter.name();
      if (!(parameter instanceof Constant<?> constant)) {
        columns.add(
            converted(parameter, parameter.isArgument() ? given.get(name) : column(parameter)));
      } else if (given.has(name) || constant.defaultValue().isEmpty()) {
        constants.put(name, constant(parameter, given.get(name), given.constant(name).value()));
      }
    }
    ZoneId zone = DateTimeUtils.getZoneId(conf.sessionLocalTimeZone());
    Invocation invocation = new Invocation(call.name, call.definition, constants, zone);
    try {
      invocation.bind(function);
    } catch (WindowFunctionException refusal) {
      throw Errors.analysis(Condition.INVALID_ARGUMENT, String.valueOf(refusal.getMessage()));
    }
    columns.add(0, time(given.find(EventTimeColumn.ARGUMENT)));
    return new Binding(invocation, columns);
  }

  private RuntimeException refusal(CallArguments.Fault fault, String parameter, String given) {
    return wrongCall(
        switch (fault) {
          case UNKNOWN_NAME -> "has no argument named " + parameter;
          case GIVEN_TWICE -> "is given " + parameter + " twice";
          case POSITION_AFTER_NAME -> "is given " + given + " by position after a named argument";
          case TOO_MANY -> "is given too many arguments, from " + given + " on";
          case MISSING -> "needs the argument " + parameter;
          case NOT_CONSTANT -> "needs a constant as " + parameter + ", not " + given;
          case NULL -> "needs a value as " + parameter + ", not NULL";
        });
  }

  private Expression time(Optional<Expression> named) {
    if (function.signature().clock() == Clock.EVENT_TIME) {
      return cast(EventTimeColumn.find(function.name(), named, input), DataTypes.TimestampType);
    }
    if (named.isPresent()) {
      throw wrongCall("runs on processing time, so takes no " + EventTimeColumn.ARGUMENT);
    }
    return new CurrentTimestamp();
  }

  private Expression column(Parameter parameter) {
    Option<NamedExpression> column = input.resolve(Scala.seqOf(parameter.name()), conf.resolver());
    if (column.isEmpty()) {
      throw Errors.analysis(
          "Window function `%s` reads the column %s, but its input has only %s. Select one AS %2$s."
              .formatted(
                  function.name(),
                  parameter.name(),
                  EventTimeColumn.names(Scala.list(input.output()))));
    }
    return (Expression) column.get();
  }

  private Object constant(Parameter parameter, Expression value, Object folded) {
    if (parameter.type() == Duration.class
        && (folded instanceof UTF8String || folded instanceof CalendarInterval)) {
      return duration(parameter, folded);
    }
    Object exact = Constants.fold(converted(parameter, value)).value();
    return requireNonNull(FunctionClass.codec(parameter).decode(exact));
  }

  /** Spark's own windows take their lengths as strings, so these do too. */
  private Duration duration(Parameter parameter, Object value) {
    CalendarInterval interval =
        value instanceof UTF8String text
            ? IntervalUtils.safeStringToInterval(text)
            : (CalendarInterval) value;
    if (interval == null || interval.months != 0) {
      throw wrongCall(
          "needs a fixed length such as '1 hour' as %s, not '%s'"
              .formatted(parameter.name(), value));
    }
    return interval.extractAsDuration().plusDays(interval.days);
  }

  private Expression converted(Parameter parameter, Expression value) {
    DataType from = value.dataType();
    DataType to = FunctionClass.codec(parameter).type();
    if (from instanceof DecimalType && to instanceof DecimalType) {
      return value;
    }
    if (!widens(from, to)) {
      throw wrongCall(
          "needs %s as %s, but %s is %s"
              .formatted(to.sql(), parameter.name(), value.sql(), from.sql()));
    }
    return cast(value, to);
  }

  /** Narrower than Spark's up-casts, which would let swapped arguments pass as strings. */
  private static boolean widens(DataType from, DataType to) {
    if (from instanceof NumericType && to instanceof NumericType) {
      return to instanceof DoubleType || Cast.canUpCast(from, to);
    }
    return from instanceof NullType
        || to.getClass().isInstance(from)
        || (from instanceof DatetimeType && Cast.canUpCast(from, to) && to instanceof DatetimeType);
  }

  private Expression cast(Expression value, DataType type) {
    return value.dataType().equals(type)
        ? value
        : new Cast(value, type, Option.apply(conf.sessionLocalTimeZone()));
  }

  private RuntimeException wrongCall(String problem) {
    return Errors.analysis(
        Condition.INVALID_ARGUMENT,
        "Window function `%s` %s. Call it as %s."
            .formatted(function.name(), problem, function.synopsis()));
  }
}
