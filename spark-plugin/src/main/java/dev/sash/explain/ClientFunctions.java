package dev.sash.explain;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.call.BuiltInFunction;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Constants;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/**
 * What {@code dev.sash.api.Sash} and the Python package call on the server. Plain calls reach it
 * alike from every Spark and through Connect, and need no SQL text.
 */
public final class ClientFunctions {
  public static final BuiltInFunction ARGUMENT =
      function(
          "sash_argument(name, value) - The named argument name => value.",
          2,
          ClientFunctions::named);
  public static final BuiltInFunction DISTINCT =
      function(
          "sash_distinct(name, value, ...) - The built-in aggregate of that name, with DISTINCT.",
          2,
          ClientFunctions::distinct);
  public static final BuiltInFunction EXPLAIN =
      function(
          "sash_explain(view) - Each window of the view's query, and who runs it.",
          1,
          (view, rest) -> explain(view));

  private ClientFunctions() {}

  /** Each takes a constant string first. */
  private static BuiltInFunction function(
      String usage, int fewest, BiFunction<String, List<Expression>, Expression> builder) {
    return new BuiltInFunction(
        BuiltInFunction.describe(ClientFunctions.class, "misc_funcs", usage),
        given -> {
          if (given.size() < fewest
              || !Constants.isConstant(given.head())
              || !(Constants.fold(given.head()).value() instanceof UTF8String first)) {
            throw Errors.analysis(
                Condition.INVALID_ARGUMENT, "Give a constant string first, as in " + usage);
          }
          return builder.apply(
              first.toString(), Scala.<Expression>list(given).subList(1, given.size()));
        });
  }

  private static Expression named(String name, List<Expression> values) {
    if (values.size() > 1) {
      throw Errors.analysis(
          Condition.INVALID_ARGUMENT, "Give the argument `%s` one value.".formatted(name));
    }
    return new NamedArgumentExpression(name, values.get(0));
  }

  private static Expression distinct(String name, List<Expression> arguments) {
    Expression call =
        Scala.optional(FunctionRegistry.expressions().get(name.strip().toLowerCase(Locale.ROOT)))
            .map(function -> function._2().apply(Scala.seq(arguments)))
            .orElse(null);
    if (!(call instanceof AggregateFunction aggregate) || call instanceof WindowFunction) {
      throw Errors.analysis(
          Condition.INVALID_ARGUMENT,
          "DISTINCT needs one of Spark's aggregate functions, such as avg, and `%s` is none."
              .formatted(name));
    }
    return aggregate.toAggregateExpression(true, Option.empty());
  }

  private static Expression explain(String view) {
    // A query that only names the view does not know that it is a stream.
    Dataset<?> query = SparkSession.active().table(view).where(functions.lit(true));
    return Literal.create(WindowReport.of(query.queryExecution()), DataTypes.StringType);
  }
}
