package dev.sash.over.plan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Substitution;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PythonFuncExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.collection.immutable.Seq;

/**
 * Computes a key that is an expression once for all the windows that have it, as if the user had
 * named it first. No expression is evaluated on a row that it was not evaluated on before.
 */
final class ShareKeys {
  private ShareKeys() {}

  static LogicalPlan in(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.WINDOW())) {
      return plan;
    } else if (!isLink(plan)) {
      return plan.mapChildren(ShareKeys::in);
    }
    List<LogicalPlan> chain = new ArrayList<>();
    LogicalPlan input = plan;
    for (; isLink(input); input = input.children().head()) {
      chain.add(0, input);
    }
    Map<ExprId, Attribute> repeated = RepeatedKeys.in(chain);
    LogicalPlan rows = in(input);
    if (repeated.isEmpty()) {
      for (LogicalPlan operator : chain) {
        rows = operator.withNewChildren(Scala.seqOf(rows));
      }
      return rows;
    }
    return new Project(
        Scala.mapped(
            plan.output(),
            column -> Columns.as(column, repeated.getOrDefault(column.exprId(), column))),
        rebuilt(chain, repeated, rows));
  }

  /**
   * A subquery may name a key where it cannot be replaced. And some of Spark's rules give a new
   * value the id of an input, or pass a column through a window's own list, which hides what a key
   * is.
   */
  private static boolean isLink(LogicalPlan operator) {
    if (operator.expressions().exists(SubqueryExpression::hasSubquery)) {
      return false;
    } else if (operator instanceof Project project) {
      return project
          .projectList()
          .forall(column -> column instanceof Attribute || !project.inputSet().contains(column));
    } else if (operator instanceof Window window) {
      return window.windowExpressions().forall(Alias.class::isInstance);
    }
    return operator instanceof Filter;
  }

  private static LogicalPlan rebuilt(
      List<LogicalPlan> chain, Map<ExprId, Attribute> repeated, LogicalPlan input) {
    LogicalPlan rows = input;
    for (int index = 0; index < chain.size(); index++) {
      LogicalPlan link = chain.get(index);
      LogicalPlan operator =
          (link instanceof Project project
                  ? carrying(project, repeated, rows)
                  : link.withNewChildren(Scala.seqOf(rows)))
              .mapExpressions(each -> Substitution.in(each, repeated));
      // A top-N is found only where the filtered window has no other calls.
      boolean isFiltered = index + 1 < chain.size() && chain.get(index + 1) instanceof Filter;
      rows =
          operator instanceof Window window && !isFiltered
              ? merged(window, rows).orElse(window)
              : operator;
    }
    return rows;
  }

  /** Passes on the shared keys in place of their repeats. Spark prunes the idle ones later. */
  private static Project carrying(
      Project project, Map<ExprId, Attribute> repeated, LogicalPlan input) {
    List<NamedExpression> kept =
        Scala.list(project.projectList()).stream()
            .filter(column -> !repeated.containsKey(column.exprId()))
            .toList();
    List<Attribute> carried =
        Scala.list(input.output()).stream()
            .filter(column -> repeated.values().stream().anyMatch(column::semanticEquals))
            .filter(column -> !project.outputSet().contains(column))
            .toList();
    return new Project(Columns.concat(kept, carried), input);
  }

  /** The rows with the window's results, if the next window down can evaluate its calls too. */
  private static Optional<LogicalPlan> merged(Window window, LogicalPlan rows) {
    if (!isLink(rows)
        || rows instanceof Filter
        || !window.references().subsetOf(rows.children().head().outputSet())) {
      return Optional.empty();
    } else if (rows instanceof Project project) {
      Seq<NamedExpression> columns =
          Columns.concat(
              Scala.list(project.projectList()),
              Scala.list(Scala.mapped(window.windowExpressions(), NamedExpression::toAttribute)));
      return merged(window, project.child()).map(below -> new Project(columns, below));
    }
    Window below = (Window) rows;
    if (!specOf(window).equals(specOf(below)) || hasPython(window) || hasPython(below)) {
      return Optional.empty();
    }
    // The constructor differs between versions of Spark, but not in its first argument.
    Object[] arguments =
        IntStream.range(0, below.productArity()).mapToObj(below::productElement).toArray();
    arguments[0] =
        Columns.concat(
            Scala.list(below.windowExpressions()), Scala.list(window.windowExpressions()));
    return Optional.of(below.makeCopy(arguments));
  }

  private static List<Object> specOf(Window window) {
    return List.of(
        Scala.mapped(window.partitionSpec(), Expression::canonicalized),
        Scala.mapped(window.orderSpec(), Expression::canonicalized));
  }

  /** Such calls need an operator of their own. */
  private static boolean hasPython(Window window) {
    return window.expressions().exists(root -> root.exists(PythonFuncExpression.class::isInstance));
  }
}
