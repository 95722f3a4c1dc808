package dev.sash.stream;

import dev.sash.catalyst.node.JavaExpression;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Its child's value, of which the optimiser must assume that every field is read. Spark renumbers
 * the fields that are read directly from a serializer, even one that it then fails to prune.
 */
public final class WholeValue extends JavaExpression {

  private final Expression child;

  public WholeValue(Expression child) {
    super(child);
    this.child = child;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    return child.eval(input);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return child.genCode(context);
  }

  @Override
  public DataType dataType() {
    return child.dataType();
  }

  @Override
  public boolean nullable() {
    return child.nullable();
  }
}
