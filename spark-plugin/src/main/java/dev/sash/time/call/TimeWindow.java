package dev.sash.time.call;

import dev.sash.grid.Grid;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.types.DataType;

/**
 * The windows of a grid that hold a time. It stands for a column until {@link ResolveTimeWindows}
 * adds that column to the plan, and is never evaluated.
 *
 * <p>It travels in an envelope, as the time of one of Spark's own {@code TimeWindow}s. Spark's
 * rules then count it when they refuse two windows in one operator, whichever kinds they are, but
 * never rewrite it, because its time never resolves.
 */
public final class TimeWindow extends TimeExpression {
  private static final long serialVersionUID = 1L;

  private final Grid grid;

  public TimeWindow(Expression time, Grid grid) {
    super(time, grid);
    this.grid = grid;
  }

  static org.apache.spark.sql.catalyst.expressions.TimeWindow sparksOver(Expression time) {
    return new org.apache.spark.sql.catalyst.expressions.TimeWindow(time, 1, 1, 0);
  }

  static Optional<TimeWindow> fromEnvelope(Expression expression) {
    return expression instanceof org.apache.spark.sql.catalyst.expressions.TimeWindow envelope
            && envelope.timeColumn() instanceof TimeWindow window
        ? Optional.of(window)
        : Optional.empty();
  }

  Grid grid() {
    return grid;
  }

  /** The expression that computes this one, with its place in the query and its definition. */
  <T extends TimeExpression> T as(BiFunction<Expression, Grid, T> constructor) {
    T computed = CurrentOrigin.withOrigin(origin(), () -> constructor.apply(time(), grid));
    computed.copyTagsFrom(this);
    return computed;
  }

  @Override
  public Expression withTime(Expression newTime) {
    return new TimeWindow(newTime, grid);
  }

  @Override
  public boolean resolved() {
    return false;
  }

  @Override
  public DataType dataType() {
    return windowType();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String prettyName() {
    return "sash_window";
  }

  @Override
  public Object eval(InternalRow row) {
    throw notResolved();
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    throw notResolved();
  }

  private IllegalStateException notResolved() {
    return new IllegalStateException(this + " was not resolved");
  }
}
