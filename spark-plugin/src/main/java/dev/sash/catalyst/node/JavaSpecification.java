package dev.sash.catalyst.node;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * A description of an operator's work. Like Spark's {@code WindowSpecDefinition}, it is an
 * expression only so that Catalyst can see and rewrite its children, and it has no value.
 */
public abstract class JavaSpecification extends JavaExpression {

  /** Pass every argument of the one public constructor, in order. */
  protected JavaSpecification(Object... elements) {
    super(elements);
  }

  @Override
  public final DataType dataType() {
    return DataTypes.NullType;
  }

  @Override
  public final boolean nullable() {
    return true;
  }

  @Override
  public final Object eval(InternalRow row) {
    throw new UnsupportedOperationException(this + " has no value");
  }

  @Override
  public final ExprCode doGenCode(CodegenContext context, ExprCode result) {
    throw new UnsupportedOperationException(this + " has no value");
  }
}
