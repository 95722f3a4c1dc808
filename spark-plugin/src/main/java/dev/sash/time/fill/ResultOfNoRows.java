package dev.sash.time.fill;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Constants;
import dev.sash.catalyst.node.JavaExpression;
import dev.sash.function.Traits;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.DetachedFunctions;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * What an aggregate gives for no rows. It is computed at a task's first empty window and not
 * before, as a user's function may throw for want of rows.
 */
public final class ResultOfNoRows extends JavaExpression {

  /** No child, as Spark would take the projection for an aggregation. */
  private final AggregateFunction function;

  private transient boolean known;
  private transient @Nullable Object value;

  public ResultOfNoRows(AggregateFunction function) {
    super(function);
    this.function = function;
  }

  /** Empty for a function that does not run in the JVM. */
  static Optional<Expression> of(AggregateFunction written) {
    Expression function = written;
    while (function instanceof RuntimeReplaceable replaceable) {
      function = replaceable.replacement();
    }
    if (!Traits.of(function).kind().isAggregate()) {
      return Optional.empty();
    }
    AggregateFunction prepared = (AggregateFunction) function.mapChildren(ResultOfNoRows::prepared);
    return Optional.of(
        new ResultOfNoRows(DetachedFunctions.of(prepared, prepared.references()::contains)));
  }

  /** The optimiser never sees these arguments, and the constants may shape the result. */
  private static Expression prepared(Expression argument) {
    return Constants.isConstant(argument) && !FillRequest.readsClock(argument)
        ? Constants.fold(argument)
        : argument;
  }

  @Override
  public @Nullable Object eval(@Nullable InternalRow row) {
    if (!known) {
      AggregateDriver driver = AggregateDriver.merging(List.of(function));
      value = driver.evaluate(driver.newBuffer()).get(0, dataType());
      known = true;
    }
    return value;
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    String text =
        "Object %1$s = %2$s.eval(null); boolean %3$s = %1$s == null; %4$s %5$s = %3$s ? %6$s : (%7$s) %1$s;"
            .formatted(
                context.freshName("boxed"),
                context.addReferenceObj(prettyName(), this, getClass().getName()),
                code.isNull(),
                CodeGenerator.javaType(dataType()),
                code.value(),
                CodeGenerator.defaultValue(dataType(), false),
                CodeGenerator.boxedType(dataType()));
    return new ExprCode(
        new CodeBlock(Scala.seqOf(text), Scala.seqOf()), code.isNull(), code.value());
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
  public Seq<Expression> children() {
    return Scala.seqOf();
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return this;
  }

  @Override
  public String prettyName() {
    return "sash_of_no_rows";
  }

  @Override
  public String toString() {
    return prettyName() + "(" + function.prettyName() + ")";
  }
}
