package dev.sash.time.fill;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Refuses a fill with no GROUP BY above it, which would add nothing. That waits for the optimiser,
 * as Spark also analyses each step of a Dataset, and normalises a view in order to drop it.
 */
public final class UnusedFills {
  private UnusedFills() {}

  /** Drops the requests that are left over beside a fill or below an aggregation. */
  public static final class Forget extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      if (!plan.containsPattern(TreePattern.TIME_WINDOW())) {
        return plan;
      }
      // Rows may be joined to their own filled windows.
      return plan.exists(SashFill.class::isInstance)
          ? withoutRequests(plan)
          : plan.transformUpWithSubqueries(
              Scala.<LogicalPlan>rule(
                  operator -> aggregates(operator) ? withoutRequests(operator) : operator));
    }

    /** A common table's definition is beside its readers, and not below them. */
    private static boolean aggregates(LogicalPlan operator) {
      return operator instanceof Aggregate
          || (operator instanceof WithCTE && operator.containsPattern(TreePattern.AGGREGATE()));
    }

    private static LogicalPlan withoutRequests(LogicalPlan plan) {
      return plan.transformAllExpressionsWithSubqueries(Scala.rule(WindowToFill::plain));
    }
  }

  /** Fails for any other request whose window the query still reads. */
  public static final class Refuse extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan.containsPattern(TreePattern.TIME_WINDOW())
          ? plan.transformAllExpressions(Scala.rule(Refuse::checked))
          : plan;
    }

    private static Expression checked(Expression part) {
      if (part instanceof WindowToFill request) {
        throw request.fill().unused();
      }
      return part;
    }
  }
}
