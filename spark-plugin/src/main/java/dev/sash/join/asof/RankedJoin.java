package dev.sash.join.asof;

import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.filter.RankBound;
import dev.sash.join.condition.JoinCondition;
import dev.sash.join.condition.Steps;
import dev.sash.join.condition.WrittenJoin;
import dev.sash.join.matches.Matches;
import dev.sash.join.matches.Nearest;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/**
 * A join of which {@code row_number() = 1} keeps the nearest match. Only each left row's own
 * nearest can come first in its partition, so the join gives just that one, and the window stays.
 */
public final class RankedJoin {
  private RankedJoin() {}

  /** The window, if the operator keeps only the first row of each of its partitions. */
  public static Optional<Window> firstRowsOf(LogicalPlan operator) {
    return operator instanceof Filter filter
            && filter.child() instanceof Window window
            && window
                .windowExpressions()
                .forall(
                    column ->
                        Columns.value(column) instanceof WindowExpression call
                            && call.windowFunction() instanceof RowNumber)
            && RankBound.of(filter.condition(), window.windowOutputSet()::contains) == 1
        ? Optional.of(window)
        : Optional.empty();
  }

  /** What takes the join's place. The steps lie between it and the window. */
  public static LogicalPlan plan(Window window, Steps steps, WrittenJoin join) {
    JoinCondition condition = join.condition();
    Matches matches = Matches.of(condition, join.right());
    Nearest nearest =
        matches.nearest(condition.span(), condition.choice(window.orderSpec(), steps));
    return AsOf.joined(
        nearest, matches, join.left(), join.right(), join.outer(), join.node().output());
  }
}
