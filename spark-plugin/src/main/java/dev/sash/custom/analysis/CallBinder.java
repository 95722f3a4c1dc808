package dev.sash.custom.analysis;

import static java.util.Objects.requireNonNull;

import dev.sash.api.Clock;
import dev.sash.api.Column;
import dev.sash.api.Constant;
import dev.sash.api.Parameter;
import dev.sash.catalyst.Constants;
import dev.sash.catalyst.Errors;
import dev.sash.catalyst.Scala;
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
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestamp;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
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
    Map<String, Expression> given = byName(Scala.list(call.children()));
    Map<String, Object> constants = new LinkedHashMap<>();
    List<Expression> columns = new ArrayList<>();
    for (Parameter parameter : function.signature().parameters()) {
      Expression value = parameter.isArgument() ? given.get(parameter.name()) : column(parameter);
      if (value == null) {
        if (!(parameter instanceof Constant<?> constant && constant.defaultValue().isPresent())) {
          throw wrongCall("needs the argument " + parameter.name());
        }
      } else if (parameter instanceof Column) {
        columns.add(converted(parameter, value));
      } else {
        constants.put(parameter.name(), constant(parameter, value));
      }
    }
    ZoneId zone = DateTimeUtils.getZoneId(conf.sessionLocalTimeZone());
    Invocation invocation = new Invocation(call.name, call.definition, constants, zone);
    try {
      invocation.bind(function);
    } catch (WindowFunctionException refusal) {
      throw Errors.analysis(String.valueOf(refusal.getMessage()));
    }
    columns.add(0, time(Optional.ofNullable(given.get(EventTimeColumn.ARGUMENT))));
    return new Binding(invocation, columns);
  }

  private Map<String, Expression> byName(List<Expression> arguments) {
    List<String> names = function.arguments().stream().map(Parameter::name).toList();
    Map<String, Expression> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    boolean named = false;
    for (Expression argument : arguments) {
      if (argument instanceof NamedArgumentExpression pair) {
        named = true;
        String name = pair.key();
        if (!name.equalsIgnoreCase(EventTimeColumn.ARGUMENT)
            && names.stream().noneMatch(name::equalsIgnoreCase)) {
          throw wrongCall("has no argument named " + name);
        }
        if (given.put(name, pair.value()) != null) {
          throw wrongCall("is given " + name + " twice");
        }
      } else if (named) {
        throw wrongCall("is given " + argument.sql() + " by position after a named argument");
      } else if (given.size() == names.size()) {
        throw wrongCall("is given too many arguments, from " + argument.sql() + " on");
      } else {
        given.put(names.get(given.size()), argument);
      }
    }
    return given;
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

  private Object constant(Parameter parameter, Expression value) {
    if (!Constants.isConstant(value)) {
      throw wrongCall("needs a constant as " + parameter.name() + ", not " + value.sql());
    }
    Object folded = Constants.fold(value).value();
    if (folded == null) {
      throw wrongCall("needs a value as " + parameter.name() + ", not NULL");
    }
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
        "Window function `%s` %s. Call it as %s."
            .formatted(function.name(), problem, function.synopsis()));
  }
}
