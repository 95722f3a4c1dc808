package dev.sash.function.aggregate;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;

/** Aggregate functions for an operator that gives them no rows. */
public final class DetachedFunctions {
  private DetachedFunctions() {}

  /**
   * The function without its columns and subqueries, which Spark must not try to supply. Those that
   * differ still do, as {@code listagg} lays out its buffer by whether it is ordered by its own
   * argument.
   */
  public static AggregateFunction of(AggregateFunction function, Predicate<Attribute> isColumn) {
    List<Expression> known = new ArrayList<>();
    return (AggregateFunction)
        function.transformDown(
            Scala.rule(
                part -> {
                  if (!(part instanceof PlanExpression
                      || (part instanceof Attribute column && isColumn.test(column)))) {
                    return part;
                  }
                  known.add(part.canonicalized());
                  return new BoundReference(
                      known.indexOf(part.canonicalized()), part.dataType(), part.nullable());
                }));
  }
}
