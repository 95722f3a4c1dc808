package dev.sash.time.call;

import dev.sash.catalyst.JavaExpression;
import dev.sash.catalyst.Scala;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkArithmeticException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.FalseLiteral$;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A function of one time. Generated code only calls the subclass's public method {@code of(long)},
 * which {@code eval} calls too.
 */
public abstract class TimeExpression extends JavaExpression {
  private static final long serialVersionUID = 1L;

  private final Expression time;

  public TimeExpression(Expression time, Object... otherElements) {
    super(Stream.concat(Stream.of(time), Stream.of(otherElements)).toArray());
    this.time = time;
  }

  public final Expression time() {
    return time;
  }

  public abstract Expression withTime(Expression newTime);

  /** The error for a time with a window that starts or ends beyond what a timestamp can count. */
  public static ArithmeticException outOfRange(long time, Expression place) {
    String operation =
        "find the windows of %s, as one reaches beyond the range of a timestamp. Filter out such times"
            .formatted(DateTimeUtils.microsToInstant(time));
    return new SparkArithmeticException(
        "DATETIME_OVERFLOW",
        Scala.map(Map.of("operation", operation)),
        place.origin().getQueryContext(),
        "");
  }

  /** The type of Spark's {@code window} column. */
  final StructType windowType() {
    DataType bound = time.dataType();
    return new StructType().add("start", bound).add("end", bound);
  }

  @Override
  public final Seq<Expression> children() {
    return Scala.seqOf(time);
  }

  @Override
  public final Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return withTime(children.head());
  }

  /**
   * Code that declares the result and calls {@code of}.
   *
   * @param forNull code for the value where the time is null; {@code %s} is this expression
   */
  protected final ExprCode call(
      CodegenContext context, ExprCode result, String javaType, String forNull) {
    ExprCode input = time.genCode(context);
    String self = context.addReferenceObj(prettyName(), this, getClass().getName());
    String assignment =
        "%s %s = %s ? %s : %s.of(%s);"
            .formatted(
                javaType,
                result.value(),
                input.isNull(),
                forNull.formatted(self),
                self,
                input.value());
    return new ExprCode(
        input.code().$plus(new CodeBlock(Scala.seqOf(assignment), Scala.seqOf())),
        nullable() ? input.isNull() : FalseLiteral$.MODULE$,
        result.value());
  }
}
