package dev.sash.over.top;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.filter.RankBound;
import dev.sash.operator.sort.ReplaceSorts;
import dev.sash.over.layout.Layout;
import dev.sash.settings.Switches;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.immutable.Seq;

/**
 * Plans a rank under a filter that bounds it. Where the window has only that rank, {@code SashTop}
 * gives it. Otherwise it takes the place of Spark's group limit, under the window's operator.
 */
public final class PlanTops {
  private PlanTops() {}

  public static Optional<SparkPlan> of(LogicalPlan plan) {
    if (!Switches.RANKING.get(SQLConf.get()) || plan.isStreaming()) {
      return Optional.empty();
    } else if (plan instanceof Filter filter && filter.child() instanceof Window window) {
      return ranked(filter.condition(), window);
    }
    return plan instanceof WindowGroupLimit limit ? limited(limit) : Optional.empty();
  }

  private static Optional<SparkPlan> ranked(Expression condition, Window window) {
    List<NamedExpression> results = Scala.list(window.windowExpressions());
    List<Optional<TopRule.Rank>> kinds = results.stream().map(PlanTops::rankOf).distinct().toList();
    Seq<Attribute> ranks = Scala.mapped(window.windowExpressions(), NamedExpression::toAttribute);
    long bound = RankBound.of(condition, Columns.set(ranks)::contains);
    if (kinds.size() != 1 || kinds.get(0).isEmpty() || bound < 1 || bound >= Integer.MAX_VALUE) {
      return Optional.empty();
    }
    LogicalPlan rows =
        window.child() instanceof WindowGroupLimit limit
                && limit.partitionSpec().equals(window.partitionSpec())
                && limit.orderSpec().equals(window.orderSpec())
                && limit.limit() >= bound
                && TopRule.Rank.of(limit.rankLikeFunction()).equals(kinds.get(0))
            ? limit.child()
            : window.child();
    TopRule rule = new TopRule(kinds.get(0).orElseThrow(), (int) bound);
    boolean needsOrder = !Layout.above(window).needsAtMost(Layout.Need.NOTHING);
    boolean sorts = needsOrder && Switches.WINDOW_SORT.get(SQLConf.get());
    SparkPlan best =
        top(
            rule,
            sorts ? SashTopExec.Side.SORTED : SashTopExec.Side.FINAL,
            window.partitionSpec(),
            window.orderSpec(),
            ranks,
            rows);
    SparkPlan top =
        needsOrder && !sorts
            ? ReplaceSorts.sort(Columns.sortOf(window.partitionSpec(), window.orderSpec()), best)
            : best;
    // Adaptive execution takes a shuffle's rows for those of the operator that it is linked to.
    top.setLogicalLink(window);
    return Optional.of(
        RankBound.keepsAllUpTo(condition, bound) ? top : new FilterExec(condition, top));
  }

  private static Optional<SparkPlan> limited(WindowGroupLimit limit) {
    return TopRule.Rank.of(limit.rankLikeFunction())
        .map(
            rank ->
                top(
                    new TopRule(rank, limit.limit()),
                    SashTopExec.Side.FINAL,
                    limit.partitionSpec(),
                    limit.orderSpec(),
                    Scala.seqOf(),
                    limit.child()));
  }

  private static SparkPlan top(
      TopRule rule,
      SashTopExec.Side side,
      Seq<Expression> keys,
      Seq<SortOrder> order,
      Seq<Attribute> ranks,
      LogicalPlan rows) {
    SparkPlan partial =
        new SashTopExec(
            rule, SashTopExec.Side.PARTIAL, keys, order, Scala.seqOf(), new PlanLater(rows));
    return new SashTopExec(rule, side, keys, order, ranks, partial);
  }

  private static Optional<TopRule.Rank> rankOf(NamedExpression result) {
    return Columns.value(result) instanceof WindowExpression call
        ? TopRule.Rank.of(call.windowFunction())
        : Optional.empty();
  }
}
