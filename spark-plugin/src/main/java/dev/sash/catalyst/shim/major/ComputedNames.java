package dev.sash.catalyst.shim.major;

import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.ExpressionWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;

/** Calls whose function is named by IDENTIFIER, and so is known only during analysis. */
public final class ComputedNames {
  private ComputedNames() {}

  /** Changes the expression once Spark has made it from the name. */
  public static Expression thenChanged(
      ExpressionWithUnresolvedIdentifier computed, UnaryOperator<Expression> change) {
    return new ExpressionWithUnresolvedIdentifier(
        computed.identifierExpr(),
        computed.otherExprs(),
        (name, others) -> change.apply(computed.exprBuilder().apply(name, others)));
  }

  /** Changes the call when its statement is analysed. */
  public static Expression deferred(Expression call, UnaryOperator<Expression> change) {
    return new ExpressionWithUnresolvedIdentifier(
        Literal.create("deferred", DataTypes.StringType),
        call.children(),
        (name, children) -> change.apply(call.withNewChildren(children)));
  }
}
