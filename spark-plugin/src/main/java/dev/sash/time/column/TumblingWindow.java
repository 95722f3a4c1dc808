package dev.sash.time.column;

import dev.sash.grid.Grid;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;

/** The one window of a tumbling grid that holds a time. */
public final class TumblingWindow extends GridExpression {

  public TumblingWindow(Expression time, Grids grids) {
    super(time, grids);
  }

  public InternalRow of(long time, Grid grid) {
    try {
      long window = grid.last(time);
      return new GenericInternalRow(new Object[] {grid.start(window), grid.end(window)});
    } catch (ArithmeticException overflow) {
      throw outOfRange(time, this);
    }
  }

  /** A filter may read the window before the filter that drops null times has run. */
  @Override
  public InternalRow ofNull() {
    return new GenericInternalRow(2);
  }

  @Override
  protected Object evaluate(Object time, Grid grid) {
    return of((long) time, grid);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return call(context, result, "InternalRow", "%s.ofNull()");
  }

  @Override
  public Expression with(Expression newTime, Grids newGrids) {
    return new TumblingWindow(newTime, newGrids);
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
