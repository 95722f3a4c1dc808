package dev.sash.over.batch;

import dev.sash.operator.Argument;
import dev.sash.over.call.Call;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.NullType;

/** LAG and LEAD. The frame is the one row that they read, or empty. */
final class OffsetWindowFunctionFrame extends FunctionFrame {
  private final Argument value;
  private final Argument fallback;

  OffsetWindowFunctionFrame(Call call, FrameContext context) {
    super(context);
    // The children are the input, the offset and the default; "default" is no name in Java.
    Expression input = call.arguments().get(0);
    Expression otherwise = call.arguments().get(2);
    value = context.argument(input);
    fallback =
        context.argument(
            otherwise.dataType() instanceof NullType
                ? Literal.create(null, input.dataType())
                : otherwise);
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      if (starts[index] < ends[index]) {
        value.copy(starts[index], results.at(index), field);
      } else {
        fallback.copy(first + index, results.at(index), field);
      }
    }
  }
}
