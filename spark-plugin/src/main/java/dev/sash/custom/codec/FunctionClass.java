package dev.sash.custom.codec;

import static java.util.Objects.requireNonNull;

import dev.sash.api.Clock;
import dev.sash.api.Constant;
import dev.sash.api.Parameter;
import dev.sash.api.Signature;
import dev.sash.api.WindowFunction;
import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.trigger.FiringTimeColumn;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * An instance of a user's class, checked against its definition.
 *
 * @param columns the result's columns, renamed by the definition, without the function's prefix
 */
public record FunctionClass(
    String name,
    WindowFunction<?, ?> function,
    Signature<?, ?> signature,
    Codec state,
    Codec result,
    StructType columns) {

  /** The argument that every function on event time takes. */
  public static final String EVENT_TIME = "event_time";

  public static FunctionClass load(String name, Definition definition) {
    Class<?> type = find(name, definition.className());
    try {
      WindowFunction<?, ?> function = (WindowFunction<?, ?>) type.getConstructor().newInstance();
      Signature<?, ?> signature = function.signature();
      signature.parameters().forEach(FunctionClass::checkType);
      FiringTimeColumn.in(signature.result());
      Codec result = RecordCodecs.forResult(signature.result());
      StructType columns = renamed((StructType) result.type(), definition.columns());
      return new FunctionClass(
          name, function, signature, RecordCodecs.forState(signature.state()), result, columns);
    } catch (NoSuchMethodException | IllegalAccessException | InstantiationException failure) {
      throw refusal(
          name,
          type.getName(),
          "It must be a public, concrete class with a public constructor that has no arguments.");
    } catch (InvocationTargetException failure) {
      throw refusal(name, type.getName(), "Its constructor threw " + failure.getCause());
    } catch (IllegalArgumentException failure) {
      throw refusal(name, type.getName(), String.valueOf(failure.getMessage()));
    } catch (RuntimeException | LinkageError failure) {
      throw refusal(name, type.getName(), failure.toString());
    }
  }

  public List<Parameter> arguments() {
    return signature.parameters().stream().filter(Parameter::isArgument).toList();
  }

  public String columnName(StructField column) {
    return name + "_" + column.name();
  }

  /** How to call the function, such as {@code f(size BIGINT, [slide BIGINT])}. */
  public String synopsis() {
    List<String> arguments = new ArrayList<>();
    arguments().forEach(argument -> arguments.add(describe(argument)));
    if (signature.clock() == Clock.EVENT_TIME) {
      arguments.add("[" + EVENT_TIME + " => column]");
    }
    return name + "(" + String.join(", ", arguments) + ")";
  }

  String usage() {
    List<String> read =
        signature.parameters().stream()
            .filter(parameter -> !parameter.isArgument())
            .map(FunctionClass::describe)
            .toList();
    return "%s - A window function for GROUP BY.%s Columns: %s."
        .formatted(
            synopsis(),
            read.isEmpty() ? "" : " Reads: " + String.join(", ", read) + ".",
            Arrays.stream(columns.fields())
                .map(column -> columnName(column) + " " + column.dataType().sql())
                .collect(Collectors.joining(", ")));
  }

  public static Codec codec(Parameter parameter) {
    return requireNonNull(ScalarCodecs.SQL.get(parameter.type()));
  }

  private static String describe(Parameter parameter) {
    String text = parameter.name() + " " + codec(parameter).type().sql();
    return parameter instanceof Constant<?> constant && constant.defaultValue().isPresent()
        ? "[" + text + "]"
        : text;
  }

  private static Class<?> find(String name, String className) {
    Class<?> type;
    try {
      type = forName(className);
    } catch (ClassNotFoundException | IllegalArgumentException failure) {
      throw refusal(
          name,
          className,
          "No such class: check the name, and add its jar with USING JAR, --jars or ADD JAR.");
    } catch (LinkageError failure) {
      throw refusal(
          name, className, "It failed to load: " + ExceptionUtils.getRootCauseMessage(failure));
    }
    if (!WindowFunction.class.isAssignableFrom(type)) {
      throw refusal(
          name, className, "It does not implement " + WindowFunction.class.getName() + ".");
    }
    return type;
  }

  /**
   * Spark puts the classes of --jars and ADD JAR in the thread's context class loader. On the
   * driver, though, ADD JAR reaches only the loader of the thread that ran it.
   */
  private static Class<?> forName(String className) throws ClassNotFoundException {
    try {
      return ClassUtils.getClass(Thread.currentThread().getContextClassLoader(), className);
    } catch (ClassNotFoundException missing) {
      SparkSession session =
          Scala.optional(SparkSession.getActiveSession()).orElseThrow(() -> missing);
      return ClassUtils.getClass(session.sharedState().jarClassLoader(), className);
    }
  }

  private static void checkType(Parameter parameter) {
    if (!ScalarCodecs.SQL.containsKey(parameter.type())) {
      throw new IllegalArgumentException(
          "Its parameter %s is a %s. Use one of %s."
              .formatted(
                  parameter.name(),
                  parameter.type().getName(),
                  ScalarCodecs.SQL.keySet().stream().map(Class::getSimpleName).sorted().toList()));
    }
  }

  private static StructType renamed(StructType returned, StructType listed) {
    StructType columns = listed.isEmpty() ? returned : listed;
    if (!DataType.equalsStructurally(returned, columns, true)) {
      throw new IllegalArgumentException(
          "It returns (%s), but the statement lists (%s). List the same types in the same order."
              .formatted(returned.toDDL(), listed.toDDL()));
    }
    Set<String> names = new HashSet<>();
    StructType renamed = new StructType();
    for (int index = 0; index < columns.size(); index++) {
      String name = columns.apply(index).name();
      if (!names.add(name.toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException("Two columns are named " + name + ". Rename one.");
      }
      renamed = renamed.add(name, columns.apply(index).dataType().asNullable());
    }
    return renamed;
  }

  private static RuntimeException refusal(String name, String className, String problem) {
    return Errors.analysis(
        Condition.cannotLoadFunction(name),
        "Window function `%s` cannot use the class '%s'. %s".formatted(name, className, problem));
  }
}
