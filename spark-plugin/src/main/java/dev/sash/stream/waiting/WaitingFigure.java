package dev.sash.stream.waiting;

import dev.sash.catalyst.node.JavaExpression;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The number of waiting rows or the time of the oldest, as the driver knows it. */
public final class WaitingFigure extends JavaExpression implements CodegenFallback {
  private final Operators operators;
  private final boolean isTime;

  /** Only the driver reads them, so they do not travel with the plan. */
  public static final class Operators implements Serializable {
    private static final long serialVersionUID = 1L;

    private final transient List<WaitingRows> all;

    Operators(List<WaitingRows> all) {
      this.all = all;
    }

    @Override
    public String toString() {
      return "operators";
    }
  }

  public WaitingFigure(Operators operators, boolean isTime) {
    super(operators, isTime);
    this.operators = operators;
    this.isTime = isTime;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    return isTime
        ? operators.all.stream()
            .flatMap(each -> each.oldestTime().stream().boxed())
            .min(Long::compare)
            .orElse(null)
        : (Object) operators.all.stream().mapToLong(WaitingRows::value).sum();
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return CodegenFallback.super.doGenCode(context, result);
  }

  @Override
  public DataType dataType() {
    return isTime ? DataTypes.TimestampType : DataTypes.LongType;
  }

  @Override
  public boolean nullable() {
    return isTime;
  }

  @Override
  public String toString() {
    return "sash_waiting()";
  }
}
