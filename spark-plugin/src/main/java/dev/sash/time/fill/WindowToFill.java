package dev.sash.time.fill;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaExpression;
import dev.sash.time.groups.WindowTracer;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Pivot;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import scala.Enumeration;
import scala.collection.immutable.Seq;

/**
 * The window of a call that asks for a fill, until a GROUP BY takes the request. A Dataset is
 * analysed step by step, so that may be a later analysis, or none.
 */
public final class WindowToFill extends JavaExpression {
  /** Takes each request that it finds. */
  static final WindowTracer.Finder<Fill> FINDER =
      new WindowTracer.Finder<>() {
        @Override
        public Optional<Fill> callOf(NamedExpression column, Project projection) {
          return Columns.value(column) instanceof WindowToFill request
              ? Optional.of(request.fill)
              : Optional.empty();
        }

        @Override
        public NamedExpression taken(NamedExpression column) {
          return (NamedExpression) ((Expression) column).mapChildren(WindowToFill::plain);
        }

        @Override
        public RuntimeException blocked(Fill call, String obstacle) {
          return call.refusal(
              "A window that fills gaps cannot reach its GROUP BY through %s. Call the window in the GROUP BY, and group by all of it."
                  .formatted(obstacle));
        }
      };

  private final Expression window;
  private final Fill fill;

  public WindowToFill(Expression window, Fill fill) {
    super(window, fill);
    this.window = window;
    this.fill = fill;
  }

  /** The window without its request. Any other expression is itself. */
  public static Expression plain(Expression value) {
    return value instanceof WindowToFill request ? request.window : value;
  }

  /** A filter or a sort passes no window on, so no GROUP BY could take its request. */
  public void checkPlace(LogicalPlan operator) {
    if (!(operator instanceof Project
        || operator instanceof Aggregate
        || operator instanceof Pivot)) {
      throw fill.misplaced();
    }
  }

  Fill fill() {
    return fill;
  }

  @Override
  public Object eval(InternalRow row) {
    return window.eval(row);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return window.genCode(context);
  }

  @Override
  public DataType dataType() {
    return window.dataType();
  }

  @Override
  public boolean nullable() {
    return window.nullable();
  }

  @Override
  public Seq<Enumeration.Value> nodePatterns() {
    return Scala.seqOf(TreePattern.TIME_WINDOW());
  }

  @Override
  public String prettyName() {
    return "sash_to_fill";
  }

  /** Drops the requests that nothing took, so that a cache of such rows serves a later GROUP BY. */
  public static final class Forget extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan.containsPattern(TreePattern.TIME_WINDOW())
          ? plan.transformAllExpressionsWithSubqueries(Scala.rule(WindowToFill::plain))
          : plan;
    }
  }
}
