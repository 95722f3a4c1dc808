package dev.sash.explain;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.time.session.SashSessionOrderExec;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.MergingSessionsExec;
import org.apache.spark.sql.execution.aggregate.UpdatingSessionsExec;

/** Finds the aggregations by {@code session_window} that Spark runs. */
final class SparksSessions {
  private SparksSessions() {}

  /** The sessions that this operator finds without Sash, in the user's terms. */
  static Optional<String> of(SparkPlan operator) {
    return groups(operator)
        .map(groups -> groups.stream().filter(group -> !isSession(group)).toList())
        .map(keys -> RunsWindows.sessions(Scala.<Expression>seq(keys)));
  }

  static boolean areOfStream(SparkPlan operator) {
    return operator instanceof MergingSessionsExec merging && merging.isStreaming();
  }

  private static Optional<List<Attribute>> groups(SparkPlan operator) {
    if (operator instanceof MergingSessionsExec merging) {
      return Optional.of(
          Scala.list(Scala.mapped(merging.groupingExpressions(), NamedExpression::toAttribute)));
    } else if (operator instanceof UpdatingSessionsExec updating) {
      return updating.child() instanceof SashSessionOrderExec
          ? Optional.empty()
          : Optional.of(Scala.list(updating.groupingExpression()));
    }
    // The class of a pandas aggregation was renamed. Its groups are its first arguments.
    return Optional.of(operator)
        .filter(each -> each.nodeName().matches("AggregateInPandas|ArrowAggregatePython"))
        .map(
            pandas ->
                Scala.list(pandas.expressions()).stream()
                    .takeWhile(NamedExpression.class::isInstance)
                    .map(group -> ((NamedExpression) group).toAttribute())
                    .toList())
        .filter(groups -> groups.stream().anyMatch(SparksSessions::isSession));
  }

  private static boolean isSession(Attribute column) {
    return column.metadata().contains(SessionWindow.marker());
  }
}
