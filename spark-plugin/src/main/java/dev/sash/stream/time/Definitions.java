package dev.sash.stream.time;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.Metadata;
import scala.collection.immutable.Seq;

/** The columns that a run of projections and windows computes, free of the order they came in. */
public final class Definitions {
  /** The analyser's names for the arguments and keys that it takes out of a window. */
  private static final Pattern EXTRACTED = Pattern.compile("_w\\d+");

  private static final String PART = "_w00";

  private final Map<ExprId, Alias> aliases = new LinkedHashMap<>();

  /** Columns that come earlier in the query are added first. */
  public void add(Seq<NamedExpression> columns) {
    for (NamedExpression column : Scala.list(columns)) {
      if (column instanceof Alias alias) {
        aliases.put(alias.exprId(), alias);
      }
    }
  }

  public Optional<Expression> of(Expression column) {
    return column instanceof Attribute named
        ? Optional.ofNullable(aliases.get(named.exprId())).map(Alias::child)
        : Optional.empty();
  }

  /** What a column computes, past any that only rename it. Any other expression is itself. */
  public Expression defined(Expression value) {
    return of(value).map(this::defined).orElse(value);
  }

  /**
   * Gives a column of its own to each part of a definition that passes the test, so that it can be
   * computed sooner than the rest. Such a column is {@linkplain #written written} as its value.
   */
  public void extract(Predicate<Expression> isPart, Predicate<Alias> within) {
    List<Alias> all = List.copyOf(aliases.values());
    aliases.clear();
    for (Alias alias : all) {
      Alias rest =
          within.test(alias) && !isPart.test(alias.child())
              ? (Alias) alias.mapChildren(value -> extracted(value, isPart))
              : alias;
      aliases.put(rest.exprId(), rest);
    }
  }

  private Expression extracted(Expression value, Predicate<Expression> isPart) {
    if (!isPart.test(value)) {
      return value.mapChildren(child -> extracted(child, isPart));
    }
    Alias part =
        aliases.values().stream()
            .filter(known -> known.name().equals(PART) && known.child().semanticEquals(value))
            .findFirst()
            .orElseGet(() -> Columns.alias(value, PART, Metadata.empty()));
    aliases.put(part.exprId(), part);
    return part.toAttribute();
  }

  /** The column that this one only renames, or itself. */
  public Attribute origin(Attribute column) {
    return of(column)
        .filter(Attribute.class::isInstance)
        .map(source -> origin((Attribute) source))
        .orElse(column);
  }

  /** The expression as the user wrote it, but with columns under their first names. */
  public Expression written(Expression expression) {
    if (!(expression instanceof Attribute column)) {
      return expression.mapChildren(this::written);
    }
    Attribute origin = origin(column);
    return of(origin)
        .filter(value -> EXTRACTED.matcher(origin.name()).matches() && value.deterministic())
        .map(this::written)
        .orElse(origin);
  }

  /** The definitions that the columns depend on, in order, as far back as those that are known. */
  public List<Alias> behind(AttributeSet columns, AttributeSet known) {
    Deque<Alias> found = new ArrayDeque<>();
    Set<ExprId> wanted = new HashSet<>();
    columns.foreach(column -> wanted.add(column.exprId()));
    List<Alias> all = new ArrayList<>(aliases.values());
    Collections.reverse(all);
    for (Alias alias : all) {
      if (wanted.contains(alias.exprId()) && !known.contains(alias)) {
        found.addFirst(alias);
        alias.references().foreach(column -> wanted.add(column.exprId()));
      }
    }
    return List.copyOf(found);
  }

  /** The known columns from which these can be computed. */
  public AttributeSet inputs(AttributeSet columns, AttributeSet known) {
    return AttributeSet.apply(Scala.<Expression>seq(behind(columns, known)))
        .$plus$plus(columns)
        .intersect(known);
  }

  /** The plan, with those of the columns that it lacks. None may depend on a window. */
  public LogicalPlan provide(AttributeSet columns, LogicalPlan plan) {
    Map<Boolean, List<Alias>> ready =
        behind(columns, plan.outputSet()).stream()
            .collect(
                Collectors.partitioningBy(each -> each.references().subsetOf(plan.outputSet())));
    List<Alias> next = ready.getOrDefault(true, List.of());
    return next.isEmpty()
        ? plan
        : provide(
            columns,
            new Project(Columns.<NamedExpression>concat(Scala.list(plan.output()), next), plan));
  }
}
