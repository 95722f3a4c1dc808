package dev.sash.custom;

import dev.sash.api.Arguments;
import dev.sash.api.Assignment;
import dev.sash.api.Clock;
import dev.sash.api.Column;
import dev.sash.api.Constant;
import dev.sash.api.Input;
import dev.sash.api.Signature;
import dev.sash.api.Window;
import dev.sash.api.WindowFunction;
import dev.sash.examples.CountWindowFunction;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.TaskContext;

/** Window functions that reach what the examples do not. */
public final class TestFunctions {
  private TestFunctions() {}

  /** On processing time: reports each row, and closes once a key has been idle for a while. */
  public static class Idle implements WindowFunction<Idle.State, Idle.Result> {
    record State() {}

    record Result(String what) {}

    private static final Constant<Duration> WAIT = Constant.positiveDuration("wait");

    @Override
    public Signature<State, Result> signature() {
      return Signature.of(State.class, Result.class).reads(WAIT).on(Clock.PROCESSING_TIME);
    }

    @Override
    public State open(Input row, Window<Result> window) {
      return new State();
    }

    @Override
    public State onRow(State state, Input row, Window<Result> window) {
      window.emit(new Result("row"));
      window.at("idle", row.time().plus(row.get(WAIT)));
      return state;
    }

    @Override
    public State onTimer(State state, String timer, Window<Result> window) {
      window.emit(new Result(timer));
      window.close();
      return state;
    }
  }

  /** Its state is finer than SQL's types, so any rounding in the store shows in its results. */
  public static class EveryType implements WindowFunction<EveryType.State, EveryType.Result> {
    record Tally(int rowCount, boolean isFirst) {}

    record State(BigDecimal tiny, Duration drift, Map<Integer, List<Tally>> byHour) {}

    record Result(
        BigDecimal total,
        LocalDate day,
        LocalDateTime local,
        DayOfWeek weekday,
        Map<Integer, List<Tally>> byHour,
        Duration drift) {}

    private static final Column<BigDecimal> AMOUNT = Column.argument("amount", BigDecimal.class);

    @Override
    public Signature<State, Result> signature() {
      return Signature.of(State.class, Result.class).reads(AMOUNT);
    }

    @Override
    public State open(Input row, Window<Result> window) {
      return new State(BigDecimal.ZERO, Duration.ZERO, new LinkedHashMap<>());
    }

    @Override
    public State onRow(State state, Input row, Window<Result> window) {
      LocalDateTime local = LocalDateTime.ofInstant(row.time(), row.sessionZone());
      BigDecimal amount = Objects.requireNonNullElse(row.get(AMOUNT), BigDecimal.ZERO);
      BigDecimal tiny = state.tiny().add(amount.movePointLeft(30));
      Duration drift = state.drift().plusNanos(400);
      List<Tally> tallies =
          state.byHour().computeIfAbsent(local.getHour(), hour -> new ArrayList<>());
      tallies.add(new Tally(tallies.size() + 1, tallies.isEmpty()));
      window.emit(
          new Result(
              tiny.movePointRight(30),
              local.toLocalDate(),
              local,
              local.getDayOfWeek(),
              state.byHour(),
              drift));
      return new State(tiny, drift, state.byHour());
    }
  }

  /** Accepts its arguments on the driver only. */
  public static class Fussy extends Idle {
    @Override
    public void validate(Arguments arguments) {
      if (TaskContext.get() != null) {
        throw new IllegalStateException("no licence here");
      }
    }
  }

  /** The count example, with a state version that a test can raise. */
  public static class Versioned
      implements WindowFunction<CountWindowFunction.State, CountWindowFunction.Result> {
    static volatile int version = 1;

    private final CountWindowFunction count = new CountWindowFunction();

    @Override
    public Signature<CountWindowFunction.State, CountWindowFunction.Result> signature() {
      return count.signature().withStateVersion(version);
    }

    @Override
    public CountWindowFunction.State open(Input row, Window<CountWindowFunction.Result> window) {
      return count.open(row, window);
    }

    @Override
    public CountWindowFunction.State onRow(
        CountWindowFunction.State state, Input row, Window<CountWindowFunction.Result> window) {
      return count.onRow(state, row, window);
    }
  }

  /** Sends the row of second t to window t / 2 % windows. Each fires whenever it has more rows. */
  public static class Turns implements WindowFunction<Turns.State, Turns.State> {
    record State(long rows) {}

    private static final Constant<Long> WINDOWS = Constant.of("windows", Long.class);
    private static final Constant<Long> MORE = Constant.of("more", Long.class);

    @Override
    public Signature<State, State> signature() {
      return Signature.of(State.class, State.class).reads(WINDOWS, MORE);
    }

    @Override
    public void assign(Input row, Assignment<State> windows) {
      windows.add(row.time().getEpochSecond() / 2 % row.get(WINDOWS));
    }

    @Override
    public State open(Input row, Window<State> window) {
      return new State(0);
    }

    @Override
    public State onRow(State state, Input row, Window<State> window) {
      State next = new State(state.rows() + 1);
      if (next.rows() % row.get(MORE) == 0) {
        window.emit(next);
      }
      return next;
    }
  }
}
