package dev.sash.over.plan;

import dev.sash.catalyst.Switches;
import dev.sash.over.framing.Frame;
import dev.sash.over.function.Algorithm;
import dev.sash.over.function.Call;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.SizeBasedWindowFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.BooleanType;

/** Which calls Sash takes, under a session's flags. */
final class Admission {
  private final boolean minMax;
  private final boolean aggregates;

  Admission(SQLConf conf) {
    minMax = Switches.MONOTONIC_DEQUE.get(conf);
    aggregates = Switches.SLIDING_AGGREGATES.get(conf);
  }

  boolean anyFlagIsOn() {
    return minMax || aggregates;
  }

  /** Why the call must stay on Spark's operator, if it must. */
  Optional<String> refusal(Call call) {
    if (!Frame.isSupported(call.window())) {
      return Optional.of("Sash does not support the bounds of its frame");
    }
    Optional<Algorithm> algorithm = Algorithm.choose(call);
    if (algorithm.isEmpty()) {
      return Optional.of(
          call.function() instanceof SizeBasedWindowFunction
              ? "it needs the size of the whole partition"
              : "Sash has no faster algorithm for this function");
    } else if (!call.window().deterministic() && !call.onlySash()) {
      return Optional.of("it is not deterministic");
    }
    // These do just what Spark does, so they join an operator whatever the flags say.
    boolean asSpark = algorithm.get() == Algorithm.RUNNING || algorithm.get() == Algorithm.OFFSET;
    return asSpark || gains(call) ? Optional.empty() : Optional.of(flagIsOff(call));
  }

  /** Whether the call is a reason to plan Sash's operator. */
  boolean gains(Call call) {
    if (call.onlySash()) {
      return true;
    } else if (isMinMax(call)) {
      // The optimiser turns BOOL_AND and BOOL_OR into MIN and MAX.
      return minMax || (aggregates && call.function().dataType() instanceof BooleanType);
    }
    return aggregates && isAggregate(call);
  }

  String whyNoGain(Call call) {
    return isAggregate(call)
        ? flagIsOff(call)
        : "no aggregate that Sash speeds up shares its window";
  }

  private static String flagIsOff(Call call) {
    return (isMinMax(call) ? Switches.MONOTONIC_DEQUE : Switches.SLIDING_AGGREGATES).key()
        + " is off";
  }

  private static boolean isMinMax(Call call) {
    return call.function() instanceof Min || call.function() instanceof Max;
  }

  /** The optimiser turns a running FIRST into NTH_VALUE. */
  private static boolean isAggregate(Call call) {
    return call.window().windowFunction() instanceof AggregateExpression
        || call.function() instanceof NthValue;
  }
}
