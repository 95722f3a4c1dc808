package dev.sash.over.function;

import dev.sash.catalyst.JavaExpression;
import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * An aggregate whose frame has more rows than the operator: those beyond its unbounded end, which
 * other tasks have. It exists only inside a task, and in no plan.
 */
public final class Carried extends JavaExpression {
  private static final long serialVersionUID = 1L;

  private final Expression aggregate;
  private final InternalRow carry;

  /** The carry is the aggregate's stored buffer of those rows. */
  public Carried(Expression aggregate, InternalRow carry) {
    super(aggregate, carry);
    this.aggregate = aggregate;
    this.carry = carry;
  }

  public static WindowExpression window(WindowExpression call, InternalRow carry) {
    return new WindowExpression(new Carried(call.windowFunction(), carry), call.windowSpec());
  }

  Expression aggregate() {
    return aggregate;
  }

  InternalRow carry() {
    return carry;
  }

  @Override
  public Seq<Expression> children() {
    return Scala.seqOf(aggregate);
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new Carried(children.head(), carry);
  }

  @Override
  public DataType dataType() {
    return aggregate.dataType();
  }

  @Override
  public boolean nullable() {
    return aggregate.nullable();
  }

  @Override
  public String sql() {
    return aggregate.sql();
  }

  @Override
  public Object eval(InternalRow row) {
    return aggregate.eval(row);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return aggregate.genCode(context);
  }
}
