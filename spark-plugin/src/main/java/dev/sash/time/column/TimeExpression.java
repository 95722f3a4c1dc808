package dev.sash.time.column;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.node.JavaExpression;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkArithmeticException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.FalseLiteral$;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * A function of a time. Generated code only calls the subclass's public method {@code of}, which
 * {@code eval} calls too.
 */
public abstract class TimeExpression extends JavaExpression {

  private final Expression time;

  public TimeExpression(Expression time, Object... otherElements) {
    super(Stream.concat(Stream.of(time), Stream.of(otherElements)).toArray());
    this.time = time;
  }

  public final Expression time() {
    return time;
  }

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
  protected final StructType windowType() {
    DataType bound = time.dataType();
    return new StructType().add("start", bound).add("end", bound);
  }

  /**
   * Code that declares the result and calls {@code of}.
   *
   * @param forNull code for the value where a child is null; {@code %s} is this expression
   */
  protected final ExprCode call(
      CodegenContext context, ExprCode result, String javaType, String forNull) {
    List<ExprCode> inputs = Scala.list(Scala.mapped(children(), child -> child.genCode(context)));
    String self = context.addReferenceObj(prettyName(), this, getClass().getName());
    String assignment =
        "boolean %s = %s; %s %s = %1$s ? %s : %s.of(%s);"
            .formatted(
                result.isNull(),
                inputs.stream()
                    .map(input -> input.isNull().toString())
                    .collect(Collectors.joining(" || ")),
                javaType,
                result.value(),
                forNull.formatted(self),
                self,
                arguments(self, inputs.stream().map(input -> input.value().toString()).toList()));
    return new ExprCode(
        inputs.stream()
            .map(ExprCode::code)
            .reduce(Block::$plus)
            .orElseThrow()
            .$plus(new CodeBlock(Scala.seqOf(assignment), Scala.seqOf())),
        nullable() ? result.isNull() : FalseLiteral$.MODULE$,
        result.value());
  }

  /** The code of the arguments of {@code of}, given that of this expression and its children. */
  protected String arguments(String self, List<String> values) {
    return String.join(", ", values);
  }
}
