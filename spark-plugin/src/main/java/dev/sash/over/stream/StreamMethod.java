package dev.sash.over.stream;

import dev.sash.function.Kind;
import dev.sash.function.Percentiles;
import dev.sash.function.Traits;
import dev.sash.over.batch.Collected;
import dev.sash.over.call.Call;
import dev.sash.over.frame.Frame;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Literal;

/**
 * The ways to evaluate a call on a stream. A new stream uses the first that accepts the call. Each
 * has its own state, so a manifest records the choice by name, and a resumed stream keeps it: never
 * rename one, or make it accept less.
 */
@SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
enum StreamMethod {
  OFFSET(
      call -> call.kind() == Kind.OFFSET && !looksBackForValues(call),
      alone((call, rows, state) -> new StreamOffset(call, rows))),
  NON_NULL_LAG(
      call -> call.kind() == Kind.OFFSET && looksBackForValues(call), alone(QueuedValues::new)),
  INTERPOLATION(
      call -> call.kind() == Kind.INTERPOLATION,
      alone((call, rows, state) -> new StreamInterpolation(call, rows))),
  RANK(call -> call.kind().is(Kind.ROW_NUMBER, Kind.RANK, Kind.DENSE_RANK), alone(StreamRank::new)),
  PERCENTILE(call -> Percentiles.ranksOf(call.function()) > 0, alone(StreamPercentile::new)),
  MODE(call -> Collected.isSqlMode(call.function()) && !call.distinct(), alone(StreamMode::new)),
  DISTINCT_VALUES(DistinctValues::accepts, alone(DistinctValues::new)),
  RUNNING(call -> call.kind().folds() && call.frame().onlyGrows(), RunningBuffer::new),
  NTH_VALUE(call -> call.kind() == Kind.NTH_VALUE && slides(call), alone(QueuedValues::new)),
  BLOCKS(
      call -> call.traits().merge() != Traits.Merge.NONE && !call.distinct() && slides(call),
      BlockFolds::new),
  RESCAN(
      call -> call.kind().folds() && slides(call), (calls, rows, state) -> new Rescan(calls, rows));

  private interface Factory<T> {
    StreamFunction of(T calls, PagedLog rows, KeyState state);
  }

  private final Predicate<Call> accepts;
  private final Factory<List<StreamCall>> factory;

  StreamMethod(Predicate<Call> accepts, Factory<List<StreamCall>> factory) {
    this.accepts = accepts;
    this.factory = factory;
  }

  /** Those that can evaluate the call, the best first. */
  public static List<StreamMethod> accepting(Call call) {
    return Arrays.stream(values()).filter(method -> method.accepts.test(call)).toList();
  }

  /** Whether calls with one frame can share a buffer. */
  public boolean sharesBuffers() {
    return this == RUNNING || this == BLOCKS || this == RESCAN;
  }

  /** Several calls come only where they share a buffer, and none has DISTINCT. */
  public StreamFunction newFunction(List<StreamCall> calls, PagedLog rows, KeyState state) {
    return factory.of(calls, rows, state);
  }

  private static Factory<List<StreamCall>> alone(Factory<StreamCall> factory) {
    return (calls, rows, state) -> factory.of(calls.get(0), rows, state);
  }

  /** Only then are a frame's rows kept. */
  private static boolean slides(Call call) {
    return !call.frame().onlyGrows();
  }

  private static boolean looksBackForValues(Call call) {
    Frame frame = call.frame();
    return frame.ignoringNullsOf().isPresent() && (Integer) ((Literal) frame.lower()).value() < 0;
  }
}
