package dev.sash.join.condition;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Substitution;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;

/** The projections and filters on top of a plan, as expressions of that plan's own columns. */
public final class Steps {
  private final Map<ExprId, Expression> values = new HashMap<>();
  private final List<Expression> conjuncts = new ArrayList<>();
  private final LogicalPlan base;

  /** Goes down from the top, as far as the operators are such steps and pass the test. */
  public Steps(LogicalPlan top, Predicate<LogicalPlan> goesOn) {
    Deque<LogicalPlan> steps = new ArrayDeque<>();
    LogicalPlan operator = top;
    for (; isStep(operator) && goesOn.test(operator); operator = operator.children().head()) {
      steps.push(operator);
    }
    base = operator;
    for (LogicalPlan step : steps) {
      if (step instanceof Filter filter) {
        conjuncts.addAll(Plain.conjuncts(inlined(filter.condition())));
      } else if (step instanceof Project project) {
        Map<ExprId, Expression> defined = new HashMap<>();
        Scala.list(project.projectList())
            .forEach(column -> defined.put(column.exprId(), inlined(Columns.value(column))));
        values.putAll(defined);
      }
    }
  }

  public LogicalPlan base() {
    return base;
  }

  /** Those of the filters, the lowest first. */
  public List<Expression> conjuncts() {
    return conjuncts;
  }

  /** An expression of the top's columns, on the base's and on those of an outer query. */
  public Expression inlined(Expression value) {
    return Substitution.in(value, values)
        .transformUp(
            Scala.rule(
                part -> part instanceof OuterReference outer ? (Expression) outer.e() : part));
  }

  private static boolean isStep(LogicalPlan operator) {
    return (operator instanceof Project
            || operator instanceof Filter
            || operator instanceof SubqueryAlias)
        && operator
            .expressions()
            .forall(value -> value.deterministic() && !SubqueryExpression.hasSubquery(value));
  }
}
