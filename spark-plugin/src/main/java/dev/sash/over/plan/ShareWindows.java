package dev.sash.over.plan;

import dev.sash.catalyst.Scala;
import dev.sash.over.layout.Layout;
import dev.sash.over.layout.RowOrder;
import dev.sash.settings.Switches;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Lets the windows of a query share their work. Spark runs them in the order in which they were
 * written, and shares a shuffle or a sort only between neighbours.
 */
public final class ShareWindows extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!Switches.SHARING.get(conf())
        || plan.isStreaming()
        || !plan.containsPattern(TreePattern.WINDOW())) {
      return plan;
    }
    LogicalPlan shared = ShareKeys.in(plan);
    Layout.mark(shared);
    return share(shared, mayBeCopied(plan));
  }

  /**
   * Each reference to a CTE or a Dataset has a copy of its windows, less those that it does not
   * read. The copies must break ties alike. A subquery is optimised apart from the other copies.
   */
  private static Predicate<Window> mayBeCopied(LogicalPlan query) {
    Map<String, Long> counts =
        windowsIn(query)
            .collect(Collectors.groupingBy(ShareWindows::keysAndOrder, Collectors.counting()));
    // By their results, which stay the same when their keys are shared.
    Set<ExprId> copied =
        windowsIn(query)
            .filter(window -> counts.getOrDefault(keysAndOrder(window), 0L) > 1)
            .flatMap(window -> Scala.list(window.windowExpressions()).stream())
            .map(NamedExpression::exprId)
            .collect(Collectors.toSet());
    return window ->
        query instanceof Subquery
            || window.windowExpressions().exists(result -> copied.contains(result.exprId()));
  }

  /** Those that can tell the order of ties. */
  private static Stream<Window> windowsIn(LogicalPlan plan) {
    Stream<Window> below =
        Stream.concat(Scala.list(plan.children()).stream(), Scala.list(plan.subqueries()).stream())
            .flatMap(ShareWindows::windowsIn);
    return plan instanceof Window window && heedsTies(window)
        ? Stream.concat(Stream.of(window), below)
        : below;
  }

  /** As text, since each copy has its own ids for the columns. */
  private static String keysAndOrder(Window window) {
    return Scala.mapped(WindowRun.sortOf(window), Expression::sql).mkString(", ");
  }

  private static boolean heedsTies(Window window) {
    return RowOrder.heededAmongTies(window.windowExpressions()).isPresent();
  }

  private LogicalPlan share(LogicalPlan plan, Predicate<Window> copied) {
    if (!plan.containsPattern(TreePattern.WINDOW())) {
      return plan;
    } else if (plan instanceof Filter filter && filter.child() instanceof Window ranked) {
      // Top-N is found by this very shape.
      LogicalPlan kept = ranked.mapChildren(child -> share(child, copied));
      return filter.withNewChildren(Scala.seqOf(kept));
    } else if (!(plan instanceof Window)) {
      return plan.mapChildren(child -> share(child, copied));
    }
    List<Window> stack = new ArrayList<>(List.of((Window) plan));
    for (Optional<Window> next = independentBelow(stack);
        next.isPresent();
        next = independentBelow(stack)) {
      stack.add(0, next.get());
    }
    List<Window> ordered =
        stack.stream().filter(ShareWindows::heedsTies).anyMatch(copied)
            ? stack
            : WindowOrder.cheapest(stack, Layout.above(plan));
    LogicalPlan input = share(stack.get(0).child(), copied);
    if (ordered.equals(stack)) {
      return inPlace(plan, stack.size(), input);
    }
    for (Window window : ordered) {
      input = window.withNewChildren(Scala.seqOf(input));
    }
    // Spark prunes the columns between the windows again later.
    return new Project(Scala.<NamedExpression>seq(Scala.list(plan.output())), input);
  }

  /** The plan as it is down to its last of so many windows, on a new input. */
  private static LogicalPlan inPlace(LogicalPlan plan, int windows, LogicalPlan input) {
    if (windows == 0) {
      return input;
    }
    int below = plan instanceof Window ? windows - 1 : windows;
    return plan.mapChildren(child -> inPlace(child, below, input));
  }

  /** The next window down, if only columns are dropped on the way and no later one reads it. */
  private static Optional<Window> independentBelow(List<Window> stack) {
    LogicalPlan below = stack.get(0).child();
    while (below instanceof Project project
        && Scala.list(project.projectList()).stream().allMatch(Attribute.class::isInstance)) {
      below = project.child();
    }
    return below instanceof Window window
            && canMove(window)
            && stack.stream()
                .allMatch(
                    later ->
                        canMove(later)
                            && later.references().intersect(window.windowOutputSet()).isEmpty())
        ? Optional.of(window)
        : Optional.empty();
  }

  /**
   * People rely on the order that a window without keys finds and leaves, and on the one that a
   * call such as FIRST finds where there is no ORDER BY.
   */
  private static boolean canMove(Window window) {
    return !window.partitionSpec().isEmpty()
        && !(window.orderSpec().isEmpty() && heedsTies(window))
        && Scala.list(window.expressions()).stream().allMatch(Expression::deterministic);
  }
}
