package dev.sash.over.function;

import dev.sash.over.function.holistic.ApproximateCountFunctionFrame;
import dev.sash.over.function.holistic.DistinctRowsFunctionFrame;
import dev.sash.over.function.holistic.ListFunctionFrame;
import dev.sash.over.function.holistic.ModeFunctionFrame;
import dev.sash.over.function.holistic.SlidingWindowPercentileFunctionFrame;
import dev.sash.over.function.holistic.TopRowsFunctionFrame;
import dev.sash.over.function.ranking.DistributionFunctionFrame;
import dev.sash.over.function.ranking.ExcludingNthValueFunctionFrame;
import dev.sash.over.function.ranking.NthValueFunctionFrame;
import dev.sash.over.function.ranking.OffsetWindowFunctionFrame;
import dev.sash.over.function.ranking.RankFunctionFrame;
import dev.sash.over.function.series.Ewma;
import dev.sash.over.function.series.EwmaFunctionFrame;
import dev.sash.over.function.series.Interpolate;
import dev.sash.over.function.series.InterpolationFunctionFrame;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AggregateWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.PythonFuncExpression;
import org.apache.spark.sql.catalyst.expressions.SizeBasedWindowFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;

/** The ways to evaluate a call. The first that accepts it is used, and the last takes any. */
public enum Algorithm {
  OFFSET("offset"),
  INTERPOLATION("nearest values"),
  DECAY("decaying mean"),
  RANK("running"),
  DISTRIBUTION("partition size"),
  TWO_HEAPS("two heaps"),
  COUNTED_TREE("counted tree"),
  DISTINCT("distinct set"),
  REGISTERS("sliding registers"),
  MODE("counted heap"),
  LIST("queue"),
  RUNNING("running"),
  DISTINCT_ROWS("distinct rows"),
  NTH_OF_PIECES("queues of positions"),
  NTH_VALUE("offset"),
  TOP_ROWS("top rows"),
  MONOTONIC_DEQUE("monotonic deque"),
  EXACT_SUM("exact sum"),
  MOMENTS("two stacks"),
  TWO_STACKS("two stacks"),
  SUFFIXES("suffixes"),
  NAIVE("naive");

  private final String label;

  Algorithm(String label) {
    this.label = label;
  }

  /** Empty for a function that does not run in the JVM, or that Sash does not know to call. */
  public static Optional<Algorithm> choose(Call call) {
    if (call.function() instanceof PythonFuncExpression) {
      return Optional.empty();
    } else if (call.carry().isPresent() && !(call.function() instanceof AggregateWindowFunction)) {
      return Optional.of(call.frame().onlyGrows() ? RUNNING : SUFFIXES);
    }
    // Only these call a function as often as Spark does, and on the same rows.
    Stream<Algorithm> candidates =
        call.isDeterministic() ? Arrays.stream(values()) : Stream.of(RUNNING, NAIVE);
    return call.forcesNaive()
        ? Optional.of(NAIVE)
        : candidates.filter(algorithm -> algorithm.accepts(call)).findFirst();
  }

  public String label() {
    return label;
  }

  /** Whether a result is a value of some row, which is copied as {@link Argument#copy} says. */
  public boolean selectsRow() {
    return this == OFFSET || this == NTH_OF_PIECES || this == NTH_VALUE || this == MONOTONIC_DEQUE;
  }

  private boolean accepts(Call call) {
    Expression function = call.function();
    boolean foldable =
        function instanceof ImperativeAggregate
            || (function instanceof DeclarativeAggregate
                && !(function instanceof SizeBasedWindowFunction));
    return switch (this) {
      case OFFSET -> OffsetWindowFunctionFrame.accepts(function);
      case INTERPOLATION -> function instanceof Interpolate;
      case DECAY -> function instanceof Ewma;
      case RANK -> RankFunctionFrame.accepts(function);
      case DISTRIBUTION -> DistributionFunctionFrame.accepts(function);
      case TWO_HEAPS -> SlidingWindowPercentileFunctionFrame.suitsHeaps(call);
      case COUNTED_TREE -> SlidingWindowPercentileFunctionFrame.accepts(call);
      case DISTINCT -> SlidingWindowSumFunctionFrame.acceptsDistinct(call);
      case REGISTERS -> ApproximateCountFunctionFrame.accepts(call);
      case MODE -> ModeFunctionFrame.accepts(call);
      case LIST -> ListFunctionFrame.accepts(call);
      case RUNNING -> foldable && call.frame().onlyGrows();
      case DISTINCT_ROWS -> DistinctRowsFunctionFrame.accepts(call);
      case NTH_OF_PIECES -> function instanceof NthValue && call.frame().excludes();
      case NTH_VALUE -> function instanceof NthValue;
      case TOP_ROWS -> TopRowsFunctionFrame.accepts(function);
      case MONOTONIC_DEQUE -> SlidingWindowMinMaxFunctionFrame.accepts(function);
      case EXACT_SUM -> SlidingWindowSumFunctionFrame.accepts(function);
      case MOMENTS ->
          SlidingWindowMomentsFunctionFrame.accepts(function) && !call.frame().excludes();
      case TWO_STACKS -> SlidingWindowMergeFunctionFrame.accepts(function);
      case SUFFIXES -> false;
      case NAIVE -> foldable;
    };
  }

  /** Evaluates calls with one frame into consecutive fields of the results. */
  public List<FunctionFrame> newFrames(List<Call> calls, FrameContext context) {
    return switch (this) {
      case OFFSET -> each(calls, context, OffsetWindowFunctionFrame::new);
      case INTERPOLATION -> each(calls, context, InterpolationFunctionFrame::new);
      case DECAY -> each(calls, context, EwmaFunctionFrame::new);
      case RANK -> each(calls, context, RankFunctionFrame::new);
      case DISTRIBUTION -> each(calls, context, DistributionFunctionFrame::new);
      case TWO_HEAPS, COUNTED_TREE ->
          each(calls, context, SlidingWindowPercentileFunctionFrame::new);
      case DISTINCT, EXACT_SUM -> each(calls, context, SlidingWindowSumFunctionFrame::new);
      case REGISTERS -> each(calls, context, ApproximateCountFunctionFrame::new);
      case MODE -> each(calls, context, ModeFunctionFrame::new);
      case LIST -> each(calls, context, ListFunctionFrame::new);
      case RUNNING -> together(calls, context, RunningWindowFunctionFrame::new);
      case DISTINCT_ROWS -> each(calls, context, DistinctRowsFunctionFrame::new);
      case NTH_OF_PIECES -> each(calls, context, ExcludingNthValueFunctionFrame::new);
      case NTH_VALUE -> each(calls, context, NthValueFunctionFrame::new);
      case TOP_ROWS -> each(calls, context, TopRowsFunctionFrame::new);
      case MONOTONIC_DEQUE -> each(calls, context, SlidingWindowMinMaxFunctionFrame::new);
      case MOMENTS -> each(calls, context, SlidingWindowMomentsFunctionFrame::new);
      case TWO_STACKS -> together(calls, context, SlidingWindowMergeFunctionFrame::new);
      case SUFFIXES -> each(calls, context, SuffixFunctionFrame::new);
      case NAIVE -> together(calls, context, NaiveFunctionFrame::new);
    };
  }

  /** Calls share a buffer, unless DISTINCT or a carry gives one of them rows of its own. */
  private static List<FunctionFrame> together(
      List<Call> calls,
      FrameContext context,
      BiFunction<List<Call>, FrameContext, FunctionFrame> frame) {
    return calls.stream().anyMatch(call -> call.distinct() || call.carry().isPresent())
        ? each(calls, context, (call, own) -> frame.apply(List.of(call), own))
        : List.of(frame.apply(calls, context));
  }

  private static List<FunctionFrame> each(
      List<Call> calls, FrameContext context, BiFunction<Call, FrameContext, FunctionFrame> frame) {
    return IntStream.range(0, calls.size())
        .mapToObj(index -> frame.apply(calls.get(index), context.plusFields(index)))
        .toList();
  }
}
