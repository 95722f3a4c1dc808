package dev.sash.join.asof;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.filter.Conditions;
import dev.sash.join.condition.Comparisons;
import dev.sash.join.condition.Sides;
import dev.sash.join.condition.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.BooleanType;
import scala.Option;

/**
 * Spark resolves an as-of join as any other. This then checks its match, and gives it a node of its
 * own.
 */
public final class ResolveAsOfJoins extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolved() ? plan : plan.resolveOperatorsUp(Scala.rule(ResolveAsOfJoins::resolve));
  }

  private static LogicalPlan resolve(LogicalPlan operator) {
    if (operator instanceof Filter filter
        && filter.condition().exists(AsOfMatch.class::isInstance)) {
      return movedIntoJoin(filter.condition(), filter.child()).orElse(filter);
    }
    if (!(operator instanceof Join join)
        || join.resolved()
        || join.condition().isEmpty()
        || !join.childrenResolved()
        || !join.duplicateResolved()) {
      return operator;
    }
    List<Expression> others = new ArrayList<>(Conditions.conjuncts(join.condition().get()));
    AsOfMatch match =
        (AsOfMatch) others.stream().filter(AsOfMatch.class::isInstance).findFirst().orElse(null);
    if (match == null
        || !others.remove(match)
        || !match.childrenResolved()
        || !others.stream().allMatch(Expression::resolved)) {
      return operator;
    }
    boolean outer = join.joinType() instanceof LeftOuter$;
    if (!outer && !(join.joinType() instanceof Inner$)) {
      throw refusal(
          match.comparison(),
          "An as-of join is INNER or LEFT, not %s.".formatted(join.joinType().sql()));
    }
    check(match.comparison(), Sides.of(join.left(), join.right()));
    others.forEach(ResolveAsOfJoins::checkCondition);
    return new SashAsOfJoin(
        join.left(), join.right(), match.comparison(), match.distance(), Values.all(others), outer);
  }

  /**
   * A match starts as a filter where its join can have no condition of Sash's: with USING, and in
   * the Dataset API, which expects a plain join back. Spark may have put a projection on that join.
   */
  private static Optional<LogicalPlan> movedIntoJoin(Expression match, LogicalPlan operator) {
    if (operator instanceof Join join) {
      return Scala.optional(join.condition())
          .map(
              keys ->
                  new Join(
                      join.left(),
                      join.right(),
                      join.joinType(),
                      Option.apply(new And(match, keys)),
                      join.hint()));
    } else if (operator instanceof Project project) {
      return movedIntoJoin(match, project.child())
          .map(join -> project.withNewChildren(Scala.seqOf(join)));
    }
    throw refusal(match, "An as-of match must directly follow a join. Use ASOF JOIN or asof_join.");
  }

  private static void check(Expression comparison, Sides sides) {
    if (!Comparisons.isOrder(comparison)) {
      throw refusal(
          comparison,
          "MATCH_CONDITION takes one comparison by >=, >, <= or <, as in (l.time >= r.time). Put other conditions in ON.");
    } else if (!comparison.children().exists(sides::isLeft)
        || !comparison.children().exists(sides::isRight)) {
      throw refusal(
          comparison,
          "MATCH_CONDITION compares a value of the left side with one of the right side, as in (l.time >= r.time).");
    } else if (isSpecial(comparison) || SubqueryExpression.hasSubquery(comparison)) {
      throw refusal(
          comparison,
          "MATCH_CONDITION cannot have a subquery, an aggregate, a window or a function that is not deterministic. Compute the time before the join.");
    }
  }

  private static void checkCondition(Expression test) {
    if (!(test.dataType() instanceof BooleanType)) {
      throw refusal(
          test,
          "The condition after ON must be a BOOLEAN, not %s.".formatted(test.dataType().sql()));
    } else if (isSpecial(test)) {
      throw refusal(
          test,
          "The condition after ON cannot have an aggregate, a window or a function that is not deterministic. Compute it before the join.");
    }
  }

  private static boolean isSpecial(Expression value) {
    return !value.deterministic()
        || value.exists(
            part ->
                part instanceof AggregateExpression
                    || part instanceof WindowExpression
                    || part instanceof Generator);
  }

  private static RuntimeException refusal(Expression part, String message) {
    return Errors.analysis(Condition.INVALID_QUERY, message, part.origin());
  }
}
