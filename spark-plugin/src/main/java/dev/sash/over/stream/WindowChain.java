package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.stream.time.Definitions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.catalyst.analysis.UpdateAttributeNullability;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/**
 * Windows with only projections between them, as one SELECT or a row of {@code withColumn} makes.
 * Calls with the same keys and order become one operator, and those that wait longest come last.
 */
final class WindowChain {
  private final LogicalPlan top;
  private final LogicalPlan input;
  private final Definitions definitions = new Definitions();
  private final Map<ExprId, Window> windows = new HashMap<>();

  /** What the first window was given. These are computed first, so their sources are not held. */
  private AttributeSet given = Columns.set(Scala.seqOf());

  /** The operators come from the bottom up. */
  private WindowChain(LogicalPlan top, Iterable<LogicalPlan> operators, LogicalPlan input) {
    this.top = top;
    this.input = input;
    for (LogicalPlan operator : operators) {
      if (operator instanceof Project project) {
        definitions.add(project.projectList());
      } else if (operator instanceof Window window) {
        given = windows.isEmpty() ? window.child().outputSet() : given;
        definitions.add(window.windowExpressions());
        window.windowExpressions().foreach(column -> windows.put(column.exprId(), window));
      }
    }
  }

  static Optional<WindowChain> from(LogicalPlan top) {
    Deque<LogicalPlan> operators = new ArrayDeque<>();
    LogicalPlan input = top;
    for (; isLink(input); input = input.children().head()) {
      operators.addFirst(input);
    }
    if (operators.stream().noneMatch(StreamFence.class::isInstance)) {
      return Optional.empty();
    }
    WindowChain chain = new WindowChain(top, operators, input);
    if (input instanceof Aggregate aggregate
        && chain.orderKeys().stream().anyMatch(key -> WindowBounds.isBoundIn(aggregate, key))) {
      Project lifted = WindowBounds.liftedFrom(aggregate);
      operators.addFirst(lifted);
      return Optional.of(new WindowChain(top, operators, lifted.child()));
    }
    return Optional.of(chain);
  }

  /** The first of each window. */
  private List<Expression> orderKeys() {
    return windows.values().stream()
        .flatMap(window -> Scala.optional(window.orderSpec().headOption()).stream())
        .map(key -> definitions.defined(key.child()))
        .toList();
  }

  static boolean onlyNames(LogicalPlan operator) {
    return operator instanceof SubqueryAlias || operator instanceof View;
  }

  private static boolean isLink(LogicalPlan operator) {
    if (operator instanceof Project project) {
      return !project
          .projectList()
          .exists(column -> column instanceof Alias && project.inputSet().contains(column));
    }
    return onlyNames(operator)
        || operator instanceof StreamFence
        || (operator instanceof Window window && window.child() instanceof StreamFence);
  }

  LogicalPlan plan(
      Readers readers,
      StoredWindows stored,
      BiFunction<LogicalPlan, Readers, LogicalPlan> planInput) {
    // The rows of an earlier release's windows stay as they are.
    boolean narrows = stored.remaining().stream().noneMatch(StoredWindow::predatesLayouts);
    if (narrows) {
      definitions.extract(
          SmallParts::isOne,
          column -> !windows.containsKey(column.exprId()) && !given.contains(column));
    }
    AttributeSet wanted = top.outputSet().intersect(readers.columns());
    Wording wording = new Wording(definitions, Scala.list(input.output()), given);
    List<Stage> stages =
        new StageOrder(stored, definitions, wording, given.$plus$plus(input.outputSet()))
            .of(rank -> stages(wanted, wording, rank), stored.areAllBetween(top, input));
    Readers next = readers;
    Readers[] above = new Readers[stages.size()];
    long[] headStarts = new long[stages.size()];
    for (int index = stages.size() - 1; index >= 0; index--) {
      above[index] = next;
      headStarts[index] = stages.get(index).headStart(next);
      AttributeSet columns = next.columns().$plus$plus(stages.get(index).window().references());
      next = new Readers(columns, List.of(), true, headStarts[index]);
    }
    AttributeSet all = next.columns();
    Readers ofInput =
        new Readers(
            definitions.inputs(all, input.outputSet()),
            List.of(),
            next.stateful(),
            next.headStart());
    LogicalPlan plan = planInput.apply(input, ofInput);
    plan = definitions.provide(definitions.inputs(all, given), plan);
    for (int index = 0; index < stages.size(); index++) {
      StreamWindow stage = stages.get(index).window();
      plan = definitions.provide(stage.references(), plan);
      if (narrows) {
        plan =
            definitions.provide(
                SmallParts.worthTaking(
                    definitions, above[index].columns(), plan.outputSet(), stage),
                plan);
      }
      AttributeSet known = plan.outputSet().$plus$plus(stage.results());
      AttributeSet kept = definitions.inputs(above[index].columns(), known);
      if (readers.stateful()) {
        stage.checkOtherTimes(kept);
      } else {
        stages
            .subList(index + 1, stages.size())
            .forEach(later -> stage.checkOtherTimes(later.window().time()));
      }
      boolean passesRowsOn =
          index > 0
              && headStarts[index] == headStarts[index - 1]
              && stage.keepsPaceWith(stages.get(index - 1).window());
      // A column that warms up may be null, whatever the analyser said of it.
      plan = stored.isEmpty() ? plan : UpdateAttributeNullability.apply(plan);
      plan =
          stage.plan(
              plan,
              kept,
              new Surroundings(
                  above[index],
                  headStarts[index],
                  passesRowsOn,
                  stages.get(index).stored(),
                  stored));
    }
    // The optimiser removes the nulls, with the projections that only passed them on.
    return new Project(
        Scala.mapped(
            top.output(),
            column ->
                wanted.contains(column)
                    ? column
                    : Columns.standingFor(column, new Literal(null, column.dataType()))),
        definitions.provide(wanted, plan));
  }

  /** From the bottom up. Of two that could come next, the one with the lower rank does. */
  private List<StreamWindow> stages(
      AttributeSet wanted, Wording wording, ToIntFunction<StreamWindow> rank) {
    List<StreamWindow> pending = new ArrayList<>();
    for (Alias column : definitions.behind(wanted, input.outputSet())) {
      Window window = windows.get(column.exprId());
      if (window != null) {
        pending.add(StreamWindow.of(window, column, definitions, wording));
      }
    }
    List<StreamWindow> stages = new ArrayList<>();
    while (!pending.isEmpty()) {
      List<StreamWindow> ready = pending.stream().filter(call -> isReady(call, pending)).toList();
      Predicate<StreamWindow> hasLaterAlike =
          call -> pending.stream().anyMatch(other -> other.isAlike(call) && !ready.contains(other));
      StreamWindow first =
          Collections.min(
              ready,
              Comparator.comparing(StreamWindow::waitsForRows)
                  .thenComparing(hasLaterAlike::test)
                  .thenComparingInt(rank)
                  .thenComparingLong(StreamWindow::longestWait));
      List<StreamWindow> alike = ready.stream().filter(first::isAlike).toList();
      // Nothing can follow a call that waits for rows, so it joins only the last operator.
      List<StreamWindow> taken =
          alike.size() == pending.size() || first.waitsForRows()
              ? alike
              : alike.stream().filter(call -> !call.waitsForRows()).toList();
      stages.add(StreamWindow.merged(taken));
      pending.removeAll(taken);
    }
    return stages;
  }

  private boolean isReady(StreamWindow call, List<StreamWindow> pending) {
    return definitions.behind(call.references(), input.outputSet()).stream()
        .noneMatch(source -> pending.stream().anyMatch(other -> other.results().contains(source)));
  }
}
