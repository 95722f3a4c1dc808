package dev.sash.catalyst.filter;

import dev.sash.catalyst.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PredicateHelper;
import org.apache.spark.sql.catalyst.optimizer.PushPredicateThroughNonJoin$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A filter's condition as a list of those that must all hold. */
public final class Conditions {
  /** Any of Spark's will do. A Java class that is no rule lacks the fields of this trait. */
  private static final PredicateHelper HELPER = PushPredicateThroughNonJoin$.MODULE$;

  private Conditions() {}

  public static List<Expression> conjuncts(Expression condition) {
    return Scala.list(HELPER.splitConjunctivePredicates(condition));
  }

  public static LogicalPlan where(List<Expression> conjuncts, LogicalPlan rows) {
    return conjuncts.stream()
        .reduce(And::new)
        .<LogicalPlan>map(all -> new Filter(all, rows))
        .orElse(rows);
  }
}
