package dev.sash.catalyst.call;

import dev.sash.catalyst.error.Errors;
import java.util.List;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/**
 * A function that counts as one of Spark's own. With {@code injectFunction}, Spark warns in every
 * session about a function that it replaces, and before 4.2 takes a new one for temporary, so that
 * no permanent view may call it.
 */
public record BuiltInFunction(
    ExpressionInfo description, Function1<Seq<Expression>, Expression> builder) {
  /** A function that Spark has, and whose identifier shows how Spark qualifies its own. */
  private static final FunctionIdentifier MODEL = FunctionRegistry.builtin().listFunction().head();

  public static void inject(SparkSessionExtensions extensions, BuiltInFunction... functions) {
    List<BuiltInFunction> all = List.of(functions);
    if (MODEL.database().isEmpty()) {
      all.forEach(function -> reserve(function.name(), function.description));
    }
    // A session builds its checks with its analyser, so before it looks up any function.
    extensions.injectCheckRule(
        session -> {
          all.forEach(function -> function.addTo(session.sessionState().functionRegistry()));
          return plan -> BoxedUnit.UNIT;
        });
  }

  /** What DESCRIBE FUNCTION shows. The usage starts with the name and its parenthesis. */
  public static ExpressionInfo describe(Class<?> type, String group, String usage) {
    return new ExpressionInfo(
        type.getName(),
        null,
        usage.substring(0, usage.indexOf('(')),
        usage,
        "",
        "",
        "",
        group,
        "",
        "",
        "built-in");
  }

  /** Before 4.2 a function is built in if the one registry of the JVM has its name. */
  private static synchronized void reserve(FunctionIdentifier name, ExpressionInfo description) {
    if (!FunctionRegistry.builtin().functionExists(name)) {
      FunctionRegistry.builtin()
          .registerFunction(
              name,
              description,
              arguments -> {
                throw Errors.analysis(
                    name.funcName() + "() needs dev.sash.SashExtensions in spark.sql.extensions.");
              });
    }
  }

  private FunctionIdentifier name() {
    return new FunctionIdentifier(description.getName(), MODEL.database(), MODEL.catalog());
  }

  /** A user's own function of that name stays. */
  private void addTo(FunctionRegistry registry) {
    FunctionIdentifier name = name();
    Option<ExpressionInfo> current = registry.lookupFunction(name);
    if (current.isEmpty() || current.equals(FunctionRegistry.builtin().lookupFunction(name))) {
      registry.dropFunction(name);
      registry.registerFunction(name, description, builder);
    }
  }
}
