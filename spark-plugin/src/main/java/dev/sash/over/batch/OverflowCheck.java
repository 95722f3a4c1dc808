package dev.sash.over.batch;

import dev.sash.function.aggregate.BufferLayout;
import dev.sash.operator.Argument;
import dev.sash.operator.Slots;
import dev.sash.over.call.Call;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DoubleType;
import org.jspecify.annotations.Nullable;

/**
 * Tells when regrouping may have changed more than rounding: a buffer is infinite or NaN, and no
 * value in the frame makes it so in every order. Such a frame is folded again in row order.
 */
final class OverflowCheck {
  private final Call call;
  private final FrameContext context;
  private final int[] doubleFields;

  private @Nullable List<Argument> arguments;
  private long scanned;
  private long lastDecisive = -1;

  OverflowCheck(Call call, BufferLayout buffers, int callIndex, FrameContext context) {
    this.call = call;
    this.context = context;

    this.doubleFields =
        IntStream.range(buffers.offset(callIndex), buffers.offset(callIndex + 1))
            .filter(field -> buffers.types().get(field) instanceof DoubleType)
            .toArray();
  }

  boolean overflowed(Slots buffer, long start, long end) {
    for (int field : doubleFields) {
      if (!Double.isFinite(buffer.getDouble(field))) {
        for (scanned = Math.max(scanned, start); scanned < end; scanned++) {
          lastDecisive = isDecisive(scanned) ? scanned : lastDecisive;
        }
        return lastDecisive < start;
      }
    }
    return false;
  }

  /** NaN always is. An infinity is too, but for a covariance, where its place matters. */
  private boolean isDecisive(long position) {
    if (arguments == null) {
      arguments = call.arguments().stream().map(call::filtered).map(context::argument).toList();
    }
    boolean decisive = false;
    for (Argument argument : arguments) {
      if (!argument.read(position)) {
        return false;
      } else if (argument.layout().isFloatingPoint()) {
        double number = argument.asDouble();
        decisive |= Double.isNaN(number) || (arguments.size() == 1 && Double.isInfinite(number));
      }
    }
    return decisive;
  }
}
