package dev.sash.over.call;

import dev.sash.catalyst.node.JavaExpression;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;

/**
 * A function whose frame has more rows than the operator: those beyond its unbounded end, which
 * other tasks have. It exists only inside a task, and in no plan.
 */
public final class Carried extends JavaExpression {

  private final Expression function;
  private final InternalRow carry;

  /**
   * An aggregate's carry is its stored buffer of those rows. A rank's is two longs: the rows before
   * the operator's (the groups of peers for DENSE_RANK), and all rows of the partition.
   */
  public Carried(Expression function, InternalRow carry) {
    super(function, carry);
    this.function = function;
    this.carry = carry;
  }

  public static WindowExpression window(WindowExpression call, InternalRow carry) {
    return new WindowExpression(new Carried(call.windowFunction(), carry), call.windowSpec());
  }

  Expression function() {
    return function;
  }

  InternalRow carry() {
    return carry;
  }

  @Override
  public DataType dataType() {
    return function.dataType();
  }

  @Override
  public boolean nullable() {
    return function.nullable();
  }

  @Override
  public String sql() {
    return function.sql();
  }

  @Override
  public Object eval(InternalRow row) {
    return function.eval(row);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return function.genCode(context);
  }
}
