package dev.sash.catalyst.expression;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.CurrentTimeZone;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;

/** Evaluates arguments during analysis, before the optimiser has prepared them. */
public final class Constants {
  private Constants() {}

  public static boolean isConstant(Expression expression) {
    return evaluable(expression).foldable();
  }

  public static Literal fold(Expression constant) {
    return new Literal(evaluable(constant).eval(InternalRow.empty()), constant.dataType());
  }

  private static Expression evaluable(Expression expression) {
    if (expression instanceof RuntimeReplaceable replaceable) {
      return evaluable(replaceable.replacement());
    }
    // Spark 4.0 binds a parameter of EXECUTE IMMEDIATE with its name still on it.
    if (expression instanceof Alias named) {
      return evaluable(named.child());
    }
    if (expression instanceof CurrentTimeZone) {
      return Literal.create(SQLConf.get().sessionLocalTimeZone(), DataTypes.StringType);
    }
    return expression.mapChildren(Constants::evaluable);
  }
}
