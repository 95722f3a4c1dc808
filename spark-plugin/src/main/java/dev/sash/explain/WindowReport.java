package dev.sash.explain;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.plan.Fallbacks;
import dev.sash.catalyst.plan.PhysicalPlans;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.function.Reach;
import dev.sash.over.call.Call;
import dev.sash.over.totals.SashTotalsExec;
import dev.sash.time.column.OverlappingWindows;
import dev.sash.time.column.TumblingWindow;
import dev.sash.time.slicing.SliceStart;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Lists each window of a query with whoever runs it, and then why Spark keeps any. */
public final class WindowReport {
  /** Spark shows the plan of a stream that has not started only as text, and to physical rules. */
  private static final ThreadLocal<@Nullable List<SparkPlan>> SEEN = new ThreadLocal<>();

  private WindowReport() {}

  /** Shows the report a stream's plan. */
  public static final class Watch extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
      Optional.ofNullable(SEEN.get()).ifPresent(seen -> seen.add(plan));
      return plan;
    }
  }

  static String of(QueryExecution query) {
    if (!query.analyzed().isStreaming()) {
      return of(query.executedPlan());
    }
    List<SparkPlan> seen = new ArrayList<>();
    SEEN.set(seen);
    try {
      String text = query.explainString(ExplainMode.fromString("simple"));
      // Without a plan, the text is Sash's or Spark's refusal.
      return seen.isEmpty() ? text : of(seen.get(seen.size() - 1));
    } finally {
      SEEN.remove();
    }
  }

  private static String of(SparkPlan plan) {
    List<SparkPlan> operators = new ArrayList<>(operators(plan).toList());
    Collections.reverse(operators);
    Set<ExprId> slices =
        operators.stream()
            .flatMap(WindowReport::expressions)
            .filter(part -> part instanceof Alias alias && alias.child() instanceof SliceStart)
            .map(alias -> ((Alias) alias).exprId())
            .collect(Collectors.toSet());
    List<String> lines =
        new ArrayList<>(
            operators.stream()
                .flatMap(operator -> windowsOf(operator, slices))
                .distinct()
                .toList());
    if (lines.isEmpty()) {
      return "The query has no window.";
    }
    lines.add(Reasons.in(plan));
    return String.join("\n", lines);
  }

  private static Stream<SparkPlan> operators(SparkPlan plan) {
    return PhysicalPlans.operators(plan)
        .flatMap(
            operator ->
                operator instanceof InMemoryTableScanExec cache
                    ? operators(cache.relation().cachedPlan())
                    : Stream.of(operator));
  }

  private static Stream<Expression> expressions(SparkPlan operator) {
    // A look-up keeps only the results of its calls.
    Seq<Expression> own =
        operator instanceof SashTotalsExec && operator.logicalLink().isDefined()
            ? operator.logicalLink().get().expressions()
            : operator.expressions();
    return Scala.list(own).stream().flatMap(Columns::descendants);
  }

  /** Sash also finds the windows of slices, which the user did not write. */
  private static Stream<String> windowsOf(SparkPlan operator, Set<ExprId> slices) {
    String name = operator.nodeName();
    List<String> lines = new ArrayList<>();
    Object runner =
        StatefulOperators.processorOf(operator).map(Object.class::cast).orElse(operator);
    if (runner instanceof RunsWindows sashs) {
      sashs.windows().forEach(window -> lines.add(line("Sash", window)));
    }
    SparksSessions.of(operator).ifPresent(sessions -> lines.add(line("Spark", sessions)));
    if (operator instanceof BaseJoinExec join
        && operator
            .logicalLink()
            .exists(logical -> logical instanceof Join && !Fallbacks.on(logical).isEmpty())) {
      lines.add(
          line(
              "Spark",
              "the join by time on "
                  + Scala.optional(join.condition()).map(RunsWindows::text).orElse("its keys")));
    }
    for (Expression part : expressions(operator).toList()) {
      if (part instanceof WindowExpression window) {
        lines.add(
            line(
                name.startsWith("Sash") ? "Sash" : "Spark",
                over(window)
                    + (name.equals("SashSpread") ? ", on many tasks if it is large" : "")));
      } else if (part instanceof SliceStart slice) {
        lines.add(line("Sash", timeWindows(slice.time()) + ", with each row aggregated once"));
      } else if ((part instanceof TumblingWindow || part instanceof OverlappingWindows)
          && !part.references().exists(column -> slices.contains(column.exprId()))) {
        lines.add(line("Sash", timeWindows(part.children().head())));
      } else {
        PhysicalPlans.timeOfSparksWindow(part)
            .ifPresent(time -> lines.add(line("Spark", timeWindows(time))));
      }
    }
    return lines.stream();
  }

  private static String timeWindows(Expression time) {
    return "the time windows of " + RunsWindows.text(time);
  }

  private static String over(WindowExpression window) {
    Seq<SortOrder> order = window.windowSpec().orderSpec();
    // A join sorts by more than the time that the user wrote.
    return Call.of(window).describe()
        + RunsWindows.over(
            window.windowSpec().partitionSpec(),
            Reach.of(window).isPresent() ? Scala.seqOf(order.head()) : order);
  }

  private static String line(String runner, String window) {
    return "[%s] %s".formatted(runner, window);
  }
}
