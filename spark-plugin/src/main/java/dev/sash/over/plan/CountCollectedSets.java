package dev.sash.over.plan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.over.batch.Collected;
import dev.sash.over.call.FramedAggregate;
import dev.sash.over.frame.Frame;
import dev.sash.settings.Switches;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * Turns {@code size(collect_set(x) OVER w)} into {@code count(DISTINCT x) OVER w} where nothing
 * else reads the set, so that none is built.
 */
public final class CountCollectedSets extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.WINDOW_EXPRESSION())
            && Switches.SLIDING_AGGREGATES.get(SQLConf.get())
        ? plan.transformDown(Scala.rule(CountCollectedSets::countBelow))
        : plan;
  }

  /** Only an operator that drops a column shows that none above reads it. */
  private static LogicalPlan countBelow(LogicalPlan top) {
    if (!(top instanceof Project || top instanceof Aggregate)) {
      return top;
    }
    LogicalPlan rewritten = top;
    for (Attribute column : Scala.list(top.children().head().output())) {
      if (column.dataType() instanceof ArrayType && !top.outputSet().contains(column)) {
        Attribute count = Columns.fresh(column.name(), DataTypes.LongType, false);
        rewritten = counting(rewritten, column, count).orElse(rewritten);
      }
    }
    return rewritten;
  }

  /** The plan with the count in the set's place, if it makes the set and reads only its size. */
  private static Optional<LogicalPlan> counting(LogicalPlan plan, Attribute set, Attribute count) {
    boolean passesColumns =
        plan instanceof Project
            || plan instanceof Filter
            || plan instanceof Sort
            || plan instanceof Window
            || (plan instanceof Aggregate && !plan.outputSet().contains(set));
    if (!passesColumns) {
      return Optional.empty();
    }
    LogicalPlan child = plan.children().head();
    if (!child.outputSet().contains(set)) {
      return plan instanceof Window window ? counted(window, set, count) : Optional.empty();
    }
    Expression size = new Cast(count, DataTypes.IntegerType, Option.empty());
    LogicalPlan reading =
        plan.transformExpressions(
            Scala.rule(
                part -> part instanceof Size of && of.child().semanticEquals(set) ? size : part));
    if (reading instanceof Project project) {
      reading =
          new Project(
              Scala.mapped(
                  project.projectList(), each -> each.exprId().equals(set.exprId()) ? count : each),
              child);
    }
    LogicalPlan above = reading;
    return above.references().contains(set)
        ? Optional.empty()
        : counting(child, set, count).map(below -> above.withNewChildren(Scala.seqOf(below)));
  }

  private static Optional<LogicalPlan> counted(Window window, Attribute set, Attribute count) {
    LogicalPlan counted =
        window.mapExpressions(
            result ->
                result instanceof Alias alias
                        && alias.exprId().equals(set.exprId())
                        && alias.child() instanceof WindowExpression call
                        && call.windowFunction() instanceof AggregateExpression aggregate
                        && call.deterministic()
                        && Frame.isSupported(call)
                        && Collected.isSqlSet(aggregate.aggregateFunction())
                    ? Columns.standingFor(
                        count, new WindowExpression(countOf(aggregate), call.windowSpec()))
                    : result);
    return counted.outputSet().contains(count) ? Optional.of(counted) : Optional.empty();
  }

  private static Expression countOf(AggregateExpression set) {
    Expression value = set.aggregateFunction().children().head();
    // COUNT passes over a null, but not over an array with one.
    Expression counted =
        Collected.keepsNulls(set) ? new CreateArray(Scala.seqOf(value), false) : value;
    return FramedAggregate.wrap(
        new AggregateExpression(
            new Count(Scala.seqOf(counted)), set.mode(), true, set.filter(), set.resultId()));
  }
}
