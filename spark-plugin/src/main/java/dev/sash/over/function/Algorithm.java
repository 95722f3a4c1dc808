package dev.sash.over.function;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** The ways to evaluate a call. The first that accepts it is used. */
public enum Algorithm {
  OFFSET("offset"),
  ORDER_STATISTIC("two heaps"),
  DISTINCT("distinct set"),
  RUNNING("running"),
  MONOTONIC_DEQUE("monotonic deque"),
  EXACT_SUM("exact sum"),
  MOMENTS("two stacks"),
  TWO_STACKS("two stacks");

  private final String label;

  Algorithm(String label) {
    this.label = label;
  }

  public static Optional<Algorithm> choose(Call call) {
    return Arrays.stream(values()).filter(algorithm -> algorithm.accepts(call)).findFirst();
  }

  public String label() {
    return label;
  }

  /** Whether a result is a value of some row, which is copied as {@link Argument#copy} says. */
  public boolean selectsRow() {
    return this == OFFSET || this == MONOTONIC_DEQUE;
  }

  private boolean accepts(Call call) {
    Expression function = call.function();
    return switch (this) {
      case OFFSET -> OffsetWindowFunctionFrame.accepts(function);
      case ORDER_STATISTIC -> SlidingWindowPercentileFunctionFrame.accepts(function);
      case DISTINCT -> call.distinct();
      case RUNNING -> call.frame().onlyGrows() && RunningWindowFunctionFrame.accepts(function);
      case MONOTONIC_DEQUE -> SlidingWindowMinMaxFunctionFrame.accepts(function);
      case EXACT_SUM -> SlidingWindowSumFunctionFrame.accepts(function);
      case MOMENTS -> SlidingWindowMomentsFunctionFrame.accepts(function);
      case TWO_STACKS -> SlidingWindowMergeFunctionFrame.accepts(function);
    };
  }

  /** Evaluates calls with one frame into consecutive fields of the results. */
  public List<FunctionFrame> newFrames(List<Call> calls, FrameContext context) {
    return switch (this) {
      case RUNNING -> List.of(new RunningWindowFunctionFrame(calls, context));
      case TWO_STACKS -> List.of(new SlidingWindowMergeFunctionFrame(calls, context));
      case OFFSET -> each(calls, context, OffsetWindowFunctionFrame::new);
      case MONOTONIC_DEQUE -> each(calls, context, SlidingWindowMinMaxFunctionFrame::new);
      case DISTINCT, EXACT_SUM -> each(calls, context, SlidingWindowSumFunctionFrame::new);
      case MOMENTS -> each(calls, context, SlidingWindowMomentsFunctionFrame::new);
      case ORDER_STATISTIC -> each(calls, context, SlidingWindowPercentileFunctionFrame::new);
    };
  }

  private static List<FunctionFrame> each(
      List<Call> calls, FrameContext context, BiFunction<Call, FrameContext, FunctionFrame> frame) {
    return IntStream.range(0, calls.size())
        .mapToObj(index -> frame.apply(calls.get(index), context.plusFields(index)))
        .toList();
  }
}
