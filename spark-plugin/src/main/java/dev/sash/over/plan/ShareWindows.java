package dev.sash.over.plan;

import dev.sash.catalyst.Scala;
import dev.sash.over.layout.Layout;
import dev.sash.over.layout.RowOrder;
import dev.sash.settings.Switches;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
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
    if (!Switches.SHARING.get(conf()) || plan.isStreaming()) {
      return plan;
    }
    Layout.mark(plan);
    return share(plan);
  }

  private LogicalPlan share(LogicalPlan plan) {
    if (!plan.containsPattern(TreePattern.WINDOW())) {
      return plan;
    } else if (plan instanceof Filter filter && filter.child() instanceof Window ranked) {
      // Top-N is found by this very shape.
      LogicalPlan kept = ranked.mapChildren(this::share);
      return filter.withNewChildren(Scala.seqOf(kept));
    } else if (!(plan instanceof Window)) {
      return plan.mapChildren(this::share);
    }
    List<Window> stack = new ArrayList<>(List.of((Window) plan));
    for (Optional<Window> next = independentBelow(stack);
        next.isPresent();
        next = independentBelow(stack)) {
      stack.add(0, next.get());
    }
    List<Window> ordered = WindowOrder.cheapest(stack, Layout.above(plan));
    LogicalPlan input = share(stack.get(0).child());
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
        && !(window.orderSpec().isEmpty()
            && RowOrder.heededAmongTies(window.windowExpressions()).isPresent())
        && Scala.list(window.expressions()).stream().allMatch(Expression::deterministic);
  }
}
