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
import scala.collection.immutable.Seq;

/** The columns that a run of projections and windows computes, free of the order they came in. */
public final class Definitions {
  /** The analyser's names for the arguments and keys that it takes out of a window. */
  private static final Pattern EXTRACTED = Pattern.compile("_w\\d+");

  private final Map<ExprId, Alias> aliases = new LinkedHashMap<>();

  /** Columns that come earlier in the query are added first. */
  public void add(Seq<NamedExpression> columns) {
    for (NamedExpression column : Scala.list(columns)) {
      if (column instanceof Alias alias) {
        aliases.put(alias.exprId(), alias);
      }
    }
  }

  Optional<Expression> of(Expression column) {
    return column instanceof Attribute named
        ? Optional.ofNullable(aliases.get(named.exprId())).map(Alias::child)
        : Optional.empty();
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
