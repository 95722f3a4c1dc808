package dev.sash.time.call;

import dev.sash.grid.Grid;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;

/** The one window of a tumbling grid that holds a time. */
public final class TumblingWindow extends TimeExpression {
  private static final long serialVersionUID = 1L;

  private final Grid grid;

  public TumblingWindow(Expression time, Grid grid) {
    super(time, grid);
    this.grid = grid;
  }

  public Grid grid() {
    return grid;
  }

  public InternalRow of(long time) {
    try {
      long window = grid.last(time);
      return new GenericInternalRow(new Object[] {grid.start(window), grid.end(window)});
    } catch (ArithmeticException overflow) {
      throw outOfRange(time, this);
    }
  }

  /** A filter may read the window before the filter that drops null times has run. */
  public InternalRow ofNull() {
    return new GenericInternalRow(2);
  }

  @Override
  public Object eval(InternalRow row) {
    return time().eval(row) instanceof Long time ? of(time) : ofNull();
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return call(context, result, "InternalRow", "%s.ofNull()");
  }

  @Override
  public Expression withTime(Expression newTime) {
    return new TumblingWindow(newTime, grid);
  }

  @Override
  public DataType dataType() {
    return windowType();
  }

  /** As Spark's tumbling window is not. A stream's state records this, and compares it. */
  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public String prettyName() {
    return "sash_window";
  }
}
