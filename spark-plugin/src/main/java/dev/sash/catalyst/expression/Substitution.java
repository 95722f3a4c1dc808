package dev.sash.catalyst.expression;

import dev.sash.catalyst.Scala;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Replaces columns in an expression. */
public final class Substitution {
  private Substitution() {}

  /** The expression with these values in place of the columns that have these identities. */
  public static Expression in(Expression expression, Map<ExprId, ? extends Expression> values) {
    return expression.transformUp(
        Scala.rule(
            part -> {
              Expression value =
                  part instanceof Attribute column ? values.get(column.exprId()) : null;
              return value == null ? part : value;
            }));
  }
}
