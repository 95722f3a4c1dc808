package dev.sash.over.call;

import dev.sash.catalyst.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import scala.collection.immutable.Seq;

/** Rewrites the calls in a window's result expressions. */
public final class Calls {
  private Calls() {}

  /** The same columns, with each call replaced. A replacement may hold calls, which stay. */
  public static List<NamedExpression> replaced(
      Seq<NamedExpression> results, Function<Call, Expression> replacement) {
    Map<Expression, Expression> values = new HashMap<>();
    Call.in(Scala.list(results))
        .forEach(call -> values.put(Call.identity(call.window()), replacement.apply(call)));
    return Scala.list(results).stream()
        .map(result -> (NamedExpression) replaced((Expression) result, values))
        .toList();
  }

  private static Expression replaced(Expression expression, Map<Expression, Expression> values) {
    return expression instanceof WindowExpression window
        ? values.getOrDefault(Call.identity(window), window)
        : expression.mapChildren(child -> replaced(child, values));
  }
}
