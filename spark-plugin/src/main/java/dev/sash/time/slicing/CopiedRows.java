package dev.sash.time.slicing;

import dev.sash.catalyst.Columns;
import dev.sash.catalyst.Scala;
import dev.sash.grid.Grid;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;

/**
 * An aggregation's input that copies rows into their windows, taken apart: the projections and
 * filters above the copying are split into what reads the window and what does not.
 */
final class CopiedRows<P extends QueryPlan<P>> {
  private final PlanOperators<P> operators;
  private final Grid grid;
  private final Attribute window;
  private final Attribute slice;
  private final Map<ExprId, Expression> windowColumns = new HashMap<>();
  private final List<Expression> windowConditions = new ArrayList<>();
  private P rows;

  private CopiedRows(PlanOperators<P> operators, PlanOperators.Copies copies, P source) {
    this.operators = operators;
    this.grid = copies.generator().grid();
    this.window = copies.window();
    NamedExpression start = Columns.named("slice", new SliceStart(copies.generator().time(), grid));
    this.slice = start.toAttribute();
    this.rows =
        operators.project(Columns.concat(Scala.list(source.output()), List.of(start)), source);
  }

  /** Whether copies reach the top of this plan without being aggregated on the way. */
  static <P extends QueryPlan<P>> boolean flowOutOf(P plan) {
    return PlanOperators.copiesOf(plan).isPresent()
        || (!PlanOperators.aggregates(plan)
            && !(plan instanceof SashSliceAggregate)
            && Scala.list(plan.children()).stream().anyMatch(CopiedRows::flowOutOf));
  }

  static <P extends QueryPlan<P>> CopiedRows<P> of(P plan, PlanOperators<P> operators)
      throws CannotSlice {
    for (Expression expression : Scala.list(plan.expressions())) {
      requireDeterministic(expression);
    }
    Optional<PlanOperators.Copies> copies = PlanOperators.copiesOf(plan);
    if (copies.isPresent()) {
      return new CopiedRows<>(operators, copies.get(), plan.children().head());
    }
    if (plan instanceof SashCopiedRows) {
      return of(plan.children().head(), operators); // A subquery is optimized twice.
    }
    if (PlanOperators.columnsOf(plan).isEmpty() && PlanOperators.conditionOf(plan).isEmpty()) {
      throw new CannotSlice(plan.nodeName() + " reads the windows before they are aggregated");
    }
    CopiedRows<P> below = of(plan.children().head(), operators);
    PlanOperators.columnsOf(plan).map(Scala::<NamedExpression>list).ifPresent(below::project);
    PlanOperators.conditionOf(plan).ifPresent(below::filter);
    return below;
  }

  static void requireDeterministic(Expression expression) throws CannotSlice {
    if (!expression.deterministic()) {
      throw new CannotSlice(
          Columns.sql(expression) + " is non-deterministic, so it differs from copy to copy");
    }
  }

  private void project(List<NamedExpression> columns) {
    List<NamedExpression> kept = new ArrayList<>(List.of(slice));
    for (NamedExpression column : columns) {
      Expression value = inlined(Columns.value(column));
      if (readsWindow(value)) {
        windowColumns.put(column.exprId(), value);
      } else {
        kept.add(column);
      }
    }
    rows = operators.project(Scala.seq(kept), rows);
  }

  private void filter(Expression condition) {
    for (Expression conjunct : conjuncts(inlined(condition)).toList()) {
      if (readsWindow(conjunct)) {
        windowConditions.add(conjunct);
      } else {
        rows = operators.filter(conjunct, rows);
      }
    }
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof And both
        ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
        : Stream.of(condition);
  }

  /** The expression with each column that derives from the window replaced by its definition. */
  Expression inlined(Expression expression) {
    return expression.transformUp(
        Scala.rule(
            part ->
                part instanceof Attribute column
                    ? windowColumns.getOrDefault(column.exprId(), part)
                    : part));
  }

  boolean readsWindow(Expression expression) {
    return inlined(expression).references().contains(window);
  }

  Grid grid() {
    return grid;
  }

  Attribute window() {
    return window;
  }

  Attribute slice() {
    return slice;
  }

  /** Each row once, with its {@link #slice} and every column that does not read the window. */
  P rows() {
    return rows;
  }

  /** The filters that {@link #rows} has not passed through. */
  List<Expression> windowConditions() {
    return windowConditions;
  }
}
