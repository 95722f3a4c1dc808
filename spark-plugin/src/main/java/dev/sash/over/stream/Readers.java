package dev.sash.over.stream;

import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.filter.Conditions;
import dev.sash.catalyst.filter.RankBound;
import dev.sash.stream.StatefulNodes;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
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
 * @param comparisons those that the filters directly above require of every row
 * @param stateful whether one of them acts on the watermark
 * @param headStart how far the nearest one's clock runs ahead of the watermark, in microseconds
 */
record Readers(
    AttributeSet columns, List<Expression> comparisons, boolean stateful, long headStart) {
  static Readers ofAll(LogicalPlan plan, boolean stateful) {
    return new Readers(plan.outputSet(), List.of(), stateful, 0);
  }

  /** What is needed of a child, where these are the readers of the operator. */
  Readers below(LogicalPlan operator, LogicalPlan child) {
    boolean deduplicates =
        operator instanceof Deduplicate || operator instanceof DeduplicateWithinWatermark;
    boolean keepsState = StatefulNodes.keepsState(operator);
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
        comparisonsBelow(operator),
        stateful || keepsState,
        keepsState ? 0 : headStart);
  }

  private AttributeSet columnsBelow(LogicalPlan operator, LogicalPlan child) {
    if (operator instanceof Project project) {
      return Columns.sources(project, columns);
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

  /**
   * A limit on a rank is part of a checkpoint's manifest, so no further form may come to give one.
   */
  private List<Expression> comparisonsBelow(LogicalPlan operator) {
    if (!(operator instanceof Filter filter)) {
      return WindowChain.onlyNames(operator) ? comparisons : List.of();
    }
    return Stream.concat(
            comparisons.stream(),
            Conditions.conjuncts(filter.condition()).stream()
                .filter(
                    test -> test instanceof BinaryComparison && !(test instanceof EqualNullSafe)))
        .toList();
  }

  /** The greatest value of a rank that the filters let through. */
  long limitOf(Predicate<Attribute> isRank) {
    return comparisons.stream()
        .mapToLong(test -> RankBound.of(test, isRank))
        .min()
        .orElse(Long.MAX_VALUE);
  }
}
