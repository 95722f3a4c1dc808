package dev.sash.join.condition;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * The columns of a join's two sides. The left one has the rows that ask, however it was written.
 */
public record Sides(AttributeSet left, AttributeSet right) {
  public static Sides of(LogicalPlan left, LogicalPlan right) {
    return new Sides(left.outputSet(), right.outputSet());
  }

  /** Whether it reads the left side, and nothing else. */
  public boolean isLeft(Expression value) {
    return value.references().nonEmpty() && value.references().subsetOf(left);
  }

  public boolean isRight(Expression value) {
    return value.references().nonEmpty() && value.references().subsetOf(right);
  }

  public boolean readsLeft(Expression value) {
    return value.references().exists(left::contains);
  }

  public boolean readsRight(Expression value) {
    return value.references().exists(right::contains);
  }

  /** What it is for a left row that an outer join has padded with nulls. */
  public Expression padded(Expression value) {
    return value.transformUp(
        Scala.rule(
            part ->
                part instanceof Attribute column && right.contains(column)
                    ? Values.nullOf(column)
                    : part));
  }
}
