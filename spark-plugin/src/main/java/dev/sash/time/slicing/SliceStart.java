package dev.sash.time.slicing;

import dev.sash.grid.Grid;
import dev.sash.time.call.TimeExpression;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The start of a time's slice. It lies in the same windows as the time, so it can stand for it. */
public final class SliceStart extends TimeExpression {
  private static final long serialVersionUID = 1L;

  private final Grid grid;

  public SliceStart(Expression time, Grid grid) {
    super(time, grid);
    this.grid = grid;
  }

  public long of(long time) {
    try {
      return grid.slice(time);
    } catch (ArithmeticException overflow) {
      throw outOfRange(time, this);
    }
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    return time().eval(row) instanceof Long time ? of(time) : null;
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return call(context, result, "long", "0L");
  }

  @Override
  public Expression withTime(Expression newTime) {
    return new SliceStart(newTime, grid);
  }

  @Override
  public DataType dataType() {
    return time().dataType();
  }

  @Override
  public boolean nullable() {
    return time().nullable();
  }

  @Override
  public String prettyName() {
    return "sash_slice";
  }
}
