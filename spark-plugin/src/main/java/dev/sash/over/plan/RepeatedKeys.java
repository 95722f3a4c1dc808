package dev.sash.over.plan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Finds the keys that a chain of windows computes again. Spark gives each key that is an expression
 * a column of its own, and then cannot see that the rows are shuffled and sorted by it already.
 */
final class RepeatedKeys {
  /** Columns that are computed from one another can double an expression at each step. */
  private static final int MOST_PARTS = 256;

  private final List<LogicalPlan> chain;
  private final Set<ExprId> candidates;

  /** What each column computes from the chain's input and the windows' results. */
  private final Map<ExprId, Expression> values = new HashMap<>();

  /** The first name of each column that was renamed. */
  private final Map<ExprId, Attribute> origins = new HashMap<>();

  /** For each value, the column that last was a key with it. */
  private final Map<Expression, Attribute> keys = new HashMap<>();

  private final Map<ExprId, Attribute> repeated = new LinkedHashMap<>();

  private RepeatedKeys(List<LogicalPlan> chain, Set<ExprId> candidates) {
    this.chain = chain;
    this.candidates = candidates;
    // Spark moves the first window's keys into an aggregation below it.
    if (chain.get(0).children().head() instanceof Aggregate aggregate) {
      define(aliases(aggregate.aggregateExpressions()));
    }
    for (LogicalPlan operator : chain) {
      if (operator instanceof Project project) {
        read(project);
      } else if (operator instanceof Window window) {
        keysOf(window).forEach(key -> keys.put(valueOf(key), shared(key)));
      }
    }
  }

  /**
   * For each such key, the key of an earlier window that can take its place. The chain has
   * projections, filters and windows, from the first to run.
   */
  static Map<ExprId, Attribute> in(List<LogicalPlan> chain) {
    Set<ExprId> candidates = new HashSet<>();
    windows(chain).flatMap(RepeatedKeys::keysOf).forEach(key -> candidates.add(key.exprId()));
    while (true) {
      RepeatedKeys found = new RepeatedKeys(chain, candidates);
      Optional<Window> moved = found.firstInOtherPartitions();
      if (moved.isEmpty()) {
        return found.repeated;
      }
      List<Attribute> own = found.partitionKeys(moved.get(), found::origin);
      if (!candidates.removeAll(own.stream().map(Attribute::exprId).toList())) {
        return Map.of();
      }
    }
  }

  private static List<Alias> aliases(Seq<NamedExpression> columns) {
    return Scala.list(columns).stream()
        .filter(Alias.class::isInstance)
        .map(Alias.class::cast)
        .filter(Alias::deterministic)
        .toList();
  }

  private void define(List<Alias> aliases) {
    Map<ExprId, Expression> defined = new HashMap<>();
    aliases.forEach(alias -> defined.put(alias.exprId(), valueOf(alias.child())));
    defined.values().removeIf(value -> Columns.descendants(value).count() > MOST_PARTS);
    values.putAll(defined);
  }

  private void read(Project project) {
    List<Alias> aliases = aliases(project.projectList());
    define(aliases);
    for (Alias alias : aliases) {
      if (alias.child() instanceof Attribute column) {
        origins.put(alias.exprId(), origin(column));
      }
    }
    for (Alias alias : aliases) {
      Attribute earlier = keys.get(values.get(alias.exprId()));
      // Were the earlier key still in sight, a later operator could find its layout changed.
      if (earlier != null
          && candidates.contains(alias.exprId())
          && !(alias.child() instanceof Attribute)
          && !project.output().exists(column -> shared(column).semanticEquals(earlier))) {
        repeated.put(alias.exprId(), earlier);
      }
    }
  }

  /** Not in Spark's canonical form, to which (a + b) + c and a + (b + c) are the same. */
  private Expression valueOf(Expression expression) {
    return expression.transformUp(
        Scala.rule(
            part ->
                part instanceof Attribute column
                    ? values.getOrDefault(column.exprId(), column.canonicalized())
                    : part));
  }

  /**
   * A shuffle can go only if it would put each row in the partition that it is in. A sort can
   * always go, since it would leave sorted rows as they are.
   */
  private Optional<Window> firstInOtherPartitions() {
    List<Attribute> onSpark = null;
    List<Attribute> whenShared = null;
    for (Window window : windows(chain).toList()) {
      onSpark = shuffledBy(onSpark, partitionKeys(window, this::origin));
      whenShared = shuffledBy(whenShared, partitionKeys(window, this::shared));
      if (!whenShared.equals(onSpark.stream().map(key -> plain(shared(key))).toList())) {
        return Optional.of(window);
      }
    }
    return Optional.empty();
  }

  private static List<Attribute> shuffledBy(
      @Nullable List<Attribute> before, List<Attribute> keys) {
    return before != null && keys.containsAll(before) ? before : keys;
  }

  private List<Attribute> partitionKeys(Window window, UnaryOperator<Attribute> name) {
    return columns(Scala.list(window.partitionSpec())).map(name).map(RepeatedKeys::plain).toList();
  }

  private Attribute origin(Attribute column) {
    return origins.getOrDefault(column.exprId(), column);
  }

  private Attribute shared(Attribute column) {
    return repeated.getOrDefault(origin(column).exprId(), origin(column));
  }

  private static Attribute plain(Attribute column) {
    return (Attribute) column.canonicalized();
  }

  private static Stream<Attribute> keysOf(Window window) {
    return columns(Scala.list(Scala.mapped(WindowRun.sortOf(window), SortOrder::child)));
  }

  private static Stream<Attribute> columns(List<Expression> keys) {
    return keys.stream().filter(Attribute.class::isInstance).map(Attribute.class::cast);
  }

  private static Stream<Window> windows(List<LogicalPlan> chain) {
    return chain.stream().filter(Window.class::isInstance).map(Window.class::cast);
  }
}
