package dev.sash.time.slicing;

import dev.sash.grid.Grid;
import dev.sash.time.column.GridExpression;
import dev.sash.time.column.Grids;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;

/** The start of a time's slice. It lies in the same windows as the time, so it can stand for it. */
public final class SliceStart extends GridExpression {

  public SliceStart(Expression time, Grids grids) {
    super(time, grids);
  }

  public long of(long time, Grid grid) {
    try {
      return grid.slice(time);
    } catch (ArithmeticException overflow) {
      throw outOfRange(time, this);
    }
  }

  @Override
  protected Object evaluate(Object time, Grid grid) {
    return of((long) time, grid);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return call(context, result, "long", "0L");
  }

  @Override
  public Expression with(Expression newTime, Grids newGrids) {
    return new SliceStart(newTime, newGrids);
  }

  @Override
  public DataType dataType() {
    return time().dataType();
  }

  @Override
  public String prettyName() {
    return "sash_slice";
  }
}
