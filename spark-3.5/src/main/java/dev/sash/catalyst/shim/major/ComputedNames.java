package dev.sash.catalyst.shim.major;

import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.ExpressionWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** In Spark 3.5, IDENTIFIER hides the arguments of its call from every rule. */
public final class ComputedNames {
  private ComputedNames() {}

  public static Expression thenChanged(
      ExpressionWithUnresolvedIdentifier computed, UnaryOperator<Expression> change) {
    return new ExpressionWithUnresolvedIdentifier(
        computed.identifierExpr(), name -> change.apply(computed.exprBuilder().apply(name)));
  }

  /** Waiting would lose the query's parameters, and without scripts there is no need. */
  public static Expression deferred(Expression call, UnaryOperator<Expression> change) {
    return change.apply(call);
  }
}
