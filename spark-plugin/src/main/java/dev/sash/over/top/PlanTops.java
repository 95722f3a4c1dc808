package dev.sash.over.top;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.Switches;
import dev.sash.catalyst.expression.Columns;
import dev.sash.over.layout.Layout;
import dev.sash.sort.ReplaceSorts;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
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
      return ranked(filter.condition(), window).map(top -> new FilterExec(filter.condition(), top));
    }
    return plan instanceof WindowGroupLimit limit ? limited(limit) : Optional.empty();
  }

  private static Optional<SparkPlan> ranked(Expression condition, Window window) {
    List<NamedExpression> results = Scala.list(window.windowExpressions());
    List<Optional<TopRule.Rank>> kinds = results.stream().map(PlanTops::rankOf).distinct().toList();
    Seq<Attribute> ranks = Scala.mapped(window.windowExpressions(), NamedExpression::toAttribute);
    long bound = bound(condition, Columns.set(ranks));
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
    SparkPlan best = top(rule, window.partitionSpec(), window.orderSpec(), ranks, rows);
    SparkPlan top =
        Layout.above(window).needsAtMost(Layout.Need.NOTHING)
            ? best
            : ReplaceSorts.sort(Columns.sortOf(window.partitionSpec(), window.orderSpec()), best);
    // Adaptive execution takes a shuffle's rows for those of the operator that it is linked to.
    top.setLogicalLink(window);
    return Optional.of(top);
  }

  private static Optional<SparkPlan> limited(WindowGroupLimit limit) {
    return TopRule.Rank.of(limit.rankLikeFunction())
        .map(
            rank ->
                top(
                    new TopRule(rank, limit.limit()),
                    limit.partitionSpec(),
                    limit.orderSpec(),
                    Scala.seqOf(),
                    limit.child()));
  }

  private static SparkPlan top(
      TopRule rule,
      Seq<Expression> keys,
      Seq<SortOrder> order,
      Seq<Attribute> ranks,
      LogicalPlan rows) {
    SparkPlan partial =
        new SashTopExec(
            rule, SashTopExec.Side.PARTIAL, keys, order, Scala.seqOf(), new PlanLater(rows));
    return new SashTopExec(rule, SashTopExec.Side.FINAL, keys, order, ranks, partial);
  }

  private static Optional<TopRule.Rank> rankOf(NamedExpression result) {
    return Columns.value(result) instanceof WindowExpression call
        ? TopRule.Rank.of(call.windowFunction())
        : Optional.empty();
  }

  /** The greatest rank for which the condition can hold, as far as its form shows. */
  private static long bound(Expression condition, AttributeSet ranks) {
    if (condition instanceof And both) {
      // What is not deterministic must see every row that Spark shows it.
      return Math.min(
          bound(both.left(), ranks),
          both.left().deterministic() ? bound(both.right(), ranks) : Long.MAX_VALUE);
    } else if (condition instanceof Or either) {
      return Math.max(bound(either.left(), ranks), bound(either.right(), ranks));
    } else if (condition instanceof In in && isRank(in.value(), ranks)) {
      return Scala.list(in.list()).stream()
          .mapToLong(PlanTops::number)
          .max()
          .orElse(Long.MAX_VALUE);
    } else if (!(condition instanceof BinaryComparison comparison)) {
      return Long.MAX_VALUE;
    } else if (isRank(comparison.left(), ranks)) {
      return below(comparison.symbol(), '<', number(comparison.right()));
    } else {
      return isRank(comparison.right(), ranks)
          ? below(comparison.symbol(), '>', number(comparison.left()))
          : Long.MAX_VALUE;
    }
  }

  private static long below(String symbol, char less, long number) {
    if (symbol.equals(String.valueOf(less))) {
      return number - 1;
    }
    return List.of(less + "=", "=", "<=>").contains(symbol) ? number : Long.MAX_VALUE;
  }

  private static boolean isRank(Expression value, AttributeSet ranks) {
    return value instanceof Attribute column && ranks.contains(column);
  }

  private static long number(Expression value) {
    return value instanceof Literal literal && literal.value() instanceof Integer whole
        ? whole
        : Long.MAX_VALUE;
  }
}
