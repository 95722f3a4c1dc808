package dev.sash.over.streaming;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.stream.StatefulRules;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.DeduplicateWithinWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;

/**
 * What the operators above a part of a stream's plan need of it.
 *
 * @param columns those that are read
 * @param limits for some columns, the greatest value that a filter lets through
 * @param stateful whether one of them acts on the watermark
 * @param headStart how far the nearest one's clock runs ahead of the watermark, in microseconds
 */
record Readers(AttributeSet columns, Map<ExprId, Long> limits, boolean stateful, long headStart) {
  static Readers ofAll(LogicalPlan plan, boolean stateful) {
    return new Readers(plan.outputSet(), Map.of(), stateful, 0);
  }

  /** What is needed of a child, where these are the readers of the operator. */
  Readers below(LogicalPlan operator, LogicalPlan child) {
    boolean deduplicates =
        operator instanceof Deduplicate || operator instanceof DeduplicateWithinWatermark;
    boolean keepsState = StatefulRules.keepsState(operator);
    if (headStart > 0 && ((keepsState && !deduplicates) || operator instanceof CTERelationRef)) {
      throw Errors.analysis(
          Condition.INVALID_QUERY,
          ("On a stream, a frame that ends after its row cannot both follow %s and lead to another"
                  + " stateful operator. Write its rows to a table, and go on in a second stream.")
              .formatted(operator.nodeName()),
          operator.origin());
    }
    return new Readers(
        columnsBelow(operator, child),
        limitsBelow(operator),
        stateful || keepsState,
        keepsState ? 0 : headStart);
  }

  private AttributeSet columnsBelow(LogicalPlan operator, LogicalPlan child) {
    if (operator instanceof Project project) {
      return AttributeSet.apply(
          Scala.<Expression>seq(
              Scala.list(project.projectList()).stream()
                  .filter(columns::contains)
                  .map(Expression.class::cast)
                  .toList()));
    } else if (operator instanceof Aggregate) {
      return operator.references();
    }
    boolean passesColumns =
        operator instanceof Filter
            || operator instanceof Join
            || operator instanceof Generate
            || operator instanceof WithCTE
            || WindowChain.onlyNames(operator);
    return passesColumns ? columns.$plus$plus(operator.references()) : child.outputSet();
  }

  private Map<ExprId, Long> limitsBelow(LogicalPlan operator) {
    if (!(operator instanceof Filter filter)) {
      return WindowChain.onlyNames(operator) ? limits : Map.of();
    }
    Map<ExprId, Long> found = new HashMap<>(limits);
    addLimits(filter.condition(), found);
    return found;
  }

  private static void addLimits(Expression test, Map<ExprId, Long> found) {
    if (test instanceof And both) {
      addLimits(both.left(), found);
      addLimits(both.right(), found);
    } else if (test instanceof BinaryComparison comparison) {
      long strict = test instanceof LessThan || test instanceof GreaterThan ? 1 : 0;
      if (test instanceof EqualTo || test instanceof LessThan || test instanceof LessThanOrEqual) {
        addLimit(comparison.left(), comparison.right(), strict, found);
      }
      if (test instanceof EqualTo
          || test instanceof GreaterThan
          || test instanceof GreaterThanOrEqual) {
        addLimit(comparison.right(), comparison.left(), strict, found);
      }
    }
  }

  private static void addLimit(
      Expression lesser, Expression greater, long strict, Map<ExprId, Long> found) {
    if (lesser instanceof Attribute column
        && greater instanceof Literal literal
        && literal.value() instanceof Integer limit) {
      found.merge(column.exprId(), limit - strict, Math::min);
    }
  }
}
