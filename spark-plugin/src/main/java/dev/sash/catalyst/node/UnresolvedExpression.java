package dev.sash.catalyst.node;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;

/** An expression that a rule of the analyser must replace. */
public abstract class UnresolvedExpression extends JavaExpression {

  protected UnresolvedExpression(Object... elements) {
    super(elements);
  }

  @Override
  public final boolean resolved() {
    return false;
  }

  @Override
  public final DataType dataType() {
    throw unresolved();
  }

  @Override
  public final boolean nullable() {
    return true;
  }

  @Override
  public final Object eval(InternalRow row) {
    throw unresolved();
  }

  @Override
  public final ExprCode doGenCode(CodegenContext context, ExprCode result) {
    throw unresolved();
  }

  private IllegalStateException unresolved() {
    return new IllegalStateException(sql() + " is not resolved");
  }
}
