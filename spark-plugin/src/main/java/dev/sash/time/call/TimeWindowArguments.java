package dev.sash.time.call;

import dev.sash.catalyst.Constants;
import dev.sash.catalyst.Errors;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;

/** The arguments of one call, matched to its parameters by position or by name. */
final class TimeWindowArguments {
  private static final List<String> BY_NAME_ONLY = List.of("timezone", "origin");

  private final String function;
  private final Map<String, Expression> values = new HashMap<>();

  TimeWindowArguments(String function, List<String> positional, List<Expression> given) {
    this.function = function;
    String usage =
        "It takes (%s), and timezone => and origin => by name."
            .formatted(String.join(", ", positional));
    boolean named = false;
    for (int position = 0; position < given.size(); position++) {
      Expression argument = given.get(position);
      if (argument instanceof NamedArgumentExpression byName) {
        named = true;
        String parameter =
            parameterCalled(byName.key(), positional)
                .or(() -> parameterCalled(byName.key(), BY_NAME_ONLY))
                .orElseThrow(() -> error("there is no parameter `%s`. %s", byName.key(), usage));
        if (values.put(parameter, byName.value()) != null) {
          throw error("`%s` is given twice. Remove one.", parameter);
        }
      } else if (named) {
        throw error("%s has no name but follows a named argument. Name it too.", argument.sql());
      } else if (position >= positional.size()) {
        throw error("%s is one argument too many. %s", argument.sql(), usage);
      } else {
        values.put(positional.get(position), argument);
      }
    }
  }

  /** People write both startTime and start_time. */
  private static Optional<String> parameterCalled(String name, List<String> parameters) {
    return parameters.stream().filter(name.replace("_", "")::equalsIgnoreCase).findFirst();
  }

  boolean has(String parameter) {
    return values.containsKey(parameter);
  }

  Expression get(String parameter) {
    Expression value = values.get(parameter);
    if (value == null) {
      throw error("the argument `%s` is missing.", parameter);
    }
    return value;
  }

  /** The value of an argument that must be known before any row is read. It is not null. */
  Literal constant(String parameter) {
    Expression given = get(parameter);
    if (!Constants.isConstant(given)) {
      throw error("`%s` must be a constant, but it is %s.", parameter, given.sql());
    }
    Literal value = Constants.fold(given);
    if (value.value() == null) {
      throw error("`%s` must not be null.", parameter);
    }
    return value;
  }

  /** Write {@code throw arguments.error(...)}. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  RuntimeException error(String format, Object... details) {
    return Errors.analysis(function + "(): " + String.format(Locale.ROOT, format, details));
  }
}
