package dev.sash.time.session;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.function.Kind;
import dev.sash.function.Traits;
import dev.sash.function.aggregate.DetachedFunctions;
import dev.sash.function.aggregate.Overflow;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.MergingSessionsExec;
import scala.collection.immutable.Seq;

/**
 * The three steps of Spark's plan. Sash always replaces the second, and the others where no answer
 * can tell.
 *
 * @param first makes a buffer of a task's rows with equal keys, start and end
 * @param merging merges those buffers into sessions, after the shuffle
 * @param last groups the sessions once more, and evaluates them
 */
record SessionSteps(BaseAggregateExec first, MergingSessionsExec merging, BaseAggregateExec last) {
  SparkPlan plan(LogicalPlan input, Function<LogicalPlan, SparkPlan> planner) {
    SessionBounds bounds = new SessionBounds(merging.sessionExpression().toAttribute());
    Seq<Attribute> groups =
        Scala.mapped(merging.groupingExpressions(), NamedExpression::toAttribute);
    List<Attribute> partial = Scala.list(((SparkPlan) first).output());
    Seq<Attribute> buffers = Scala.seq(partial.subList(groups.size(), partial.size()));
    SparkPlan rows =
        first instanceof HashAggregateExec
                && first.aggregateExpressions().forall(SessionSteps::mayRegroup)
            ? ownBuffers(bounds, buffers, input, planner)
            : sparksBuffers(bounds, keys(groups, bounds.session()), buffers);

    boolean evaluates = lastOnlyEvaluates();
    SparkPlan sessions =
        new SashSessionsExec(
            groups,
            groups.indexOf(bounds.session()),
            Scala.mapped(
                merging.aggregateExpressions(),
                call ->
                    DetachedFunctions.of(call.aggregateFunction(), input.outputSet()::contains)),
            evaluates,
            evaluates ? last.aggregateAttributes() : buffers,
            rows);
    return evaluates
        ? new ProjectExec(last.resultExpressions(), sessions)
        : ((SparkPlan) last).withNewChildren(Scala.seqOf(sessions));
  }

  /** The groups other than the session. */
  static <T extends NamedExpression> Seq<T> keys(Seq<T> groups, Attribute session) {
    return Scala.seq(
        Scala.<T>list(groups).stream()
            .filter(group -> !group.exprId().equals(session.exprId()))
            .toList());
  }

  private SparkPlan ownBuffers(
      SessionBounds bounds,
      Seq<Attribute> buffers,
      LogicalPlan input,
      Function<LogicalPlan, SparkPlan> planner) {
    Seq<NamedExpression> keys = keys(first.groupingExpressions(), bounds.session());
    AttributeSet read =
        AttributeSet.apply(
            Columns.<Expression>concat(
                Scala.list(Scala.mapped(keys, Columns::value)),
                Scala.list(first.aggregateExpressions())));
    return new SashSessionBuffersExec(
        Columns.<NamedExpression>concat(Scala.list(keys), bounds.columns()),
        first.aggregateExpressions(),
        buffers,
        planner.apply(bounds.beside(read, input)));
  }

  private SparkPlan sparksBuffers(
      SessionBounds bounds, Seq<Attribute> keys, Seq<Attribute> buffers) {
    return new ProjectExec(
        Columns.<NamedExpression>concat(Scala.list(keys), bounds.fields(), Scala.list(buffers)),
        (SparkPlan) first);
  }

  /**
   * A hash aggregation gives its groups as they came. The others sort them, and so in effect does
   * one with no functions, which keeps two tables.
   */
  private boolean lastOnlyEvaluates() {
    return last instanceof HashAggregateExec && !last.aggregateExpressions().isEmpty();
  }

  /** Whether it cannot tell which of the rows of one time shared a buffer, rounding aside. */
  private static boolean mayRegroup(AggregateExpression call) {
    AggregateFunction function = call.aggregateFunction();
    Traits traits = Traits.of(function);
    return call.deterministic()
        && function instanceof DeclarativeAggregate
        && traits.merge() != Traits.Merge.NONE
        && !skipsExpression(traits.kind(), function)
        && !Overflow.isPossible(function);
  }

  /** These evaluate their value only for a row that they keep, so the others raise no error. */
  private static boolean skipsExpression(Kind kind, AggregateFunction function) {
    return kind.is(Kind.FIRST, Kind.MIN_BY, Kind.MAX_BY)
        && !(function.children().head() instanceof Attribute);
  }
}
