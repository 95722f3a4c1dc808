package dev.sash.over.streaming.function;

import dev.sash.over.framing.Frame;
import dev.sash.over.function.Algorithm;
import dev.sash.over.function.Call;
import dev.sash.over.function.holistic.Collected;
import dev.sash.over.streaming.state.KeyState;
import dev.sash.over.streaming.state.PagedLog;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;

/** The ways to evaluate a call on a stream. Manifests record the choice, as each has its state. */
public enum StreamMethod {
  OFFSET,
  NON_NULL_LAG,
  NTH_VALUE,
  RANK,
  PERCENTILE,
  MODE,
  DISTINCT_VALUES,
  RUNNING,
  BLOCKS,
  RESCAN,
  INTERPOLATION;

  /** The batch's algorithms whose functions mean no more than Spark's own expressions say. */
  private static final Set<Algorithm> PLAIN_AGGREGATES =
      EnumSet.of(
          Algorithm.DISTINCT,
          Algorithm.REGISTERS,
          Algorithm.DECAY,
          Algorithm.LIST,
          Algorithm.RUNNING,
          Algorithm.DISTINCT_ROWS,
          Algorithm.TOP_ROWS,
          Algorithm.MONOTONIC_DEQUE,
          Algorithm.EXACT_SUM,
          Algorithm.MOMENTS,
          Algorithm.TWO_STACKS,
          Algorithm.NAIVE);

  /** Empty for a function that is not known to run on a stream. */
  public static Optional<StreamMethod> choose(Call call) {
    return Algorithm.choose(call)
        .map(
            algorithm ->
                switch (algorithm) {
                  case OFFSET -> looksBackForValues(call.frame()) ? NON_NULL_LAG : OFFSET;
                  case RANK -> RANK;
                  case NTH_VALUE -> NTH_VALUE;
                  case TWO_HEAPS, COUNTED_TREE -> PERCENTILE;
                  case MODE -> MODE;
                  case INTERPOLATION -> INTERPOLATION;
                  default -> PLAIN_AGGREGATES.contains(algorithm) ? ofAggregate(call) : null;
                });
  }

  private static boolean looksBackForValues(Frame frame) {
    return frame.ignoringNullsOf().isPresent() && (Integer) ((Literal) frame.lower()).value() < 0;
  }

  private static StreamMethod ofAggregate(Call call) {
    Expression function = call.function();
    if (call.frame().onlyGrows()) {
      return call.distinct() && function instanceof Count ? DISTINCT_VALUES : RUNNING;
    } else if (function instanceof CollectSet && Collected.groupsLikeSql(function)) {
      return DISTINCT_VALUES;
    } else if (call.distinct()) {
      return Regrouping.commutes(function) ? DISTINCT_VALUES : RESCAN;
    }
    return Regrouping.accepts(function) ? BLOCKS : RESCAN;
  }

  /** Whether calls with one frame can share a buffer. */
  public boolean sharesBuffers() {
    return this == RUNNING || this == BLOCKS || this == RESCAN;
  }

  /** Several calls come only where they share a buffer, and none has DISTINCT. */
  public StreamFunction newFunction(List<StreamCall> calls, PagedLog rows, KeyState state) {
    StreamCall call = calls.get(0);
    return switch (this) {
      case OFFSET -> new StreamOffset(call, rows);
      case NON_NULL_LAG, NTH_VALUE -> new QueuedValues(call, rows, state);
      case RANK -> new StreamRank(call, rows, state);
      case PERCENTILE -> new StreamPercentile(call, rows, state);
      case MODE -> new StreamMode(call, rows, state);
      case DISTINCT_VALUES -> new DistinctValues(call, rows, state);
      case RUNNING -> new RunningBuffer(calls, rows, state);
      case BLOCKS -> new BlockFolds(calls, rows, state);
      case RESCAN -> new Rescan(calls, rows);
      case INTERPOLATION -> new StreamInterpolation(call, rows);
    };
  }
}
