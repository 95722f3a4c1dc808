package dev.sash.api.testing;

import dev.sash.api.Clock;
import dev.sash.api.Constant;
import dev.sash.api.Parameter;
import dev.sash.api.WindowFunction;
import dev.sash.trigger.BoundFunction;
import dev.sash.trigger.Host;
import dev.sash.trigger.KeyWindows;
import dev.sash.trigger.Limits;
import dev.sash.trigger.Micros;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user-defined window for one key, with the code that queries use and without Spark.
 *
 * <pre>{@code
 * var tester = WindowFunctionTester.of(new MyFunction(), Map.of("gap", Duration.ofMinutes(5)));
 * tester.row(noon, Map.of("amount", 3L)).advanceTo(noon.plusSeconds(300));
 * assertEquals(List.of(new MyFunction.Result(noon, 3)), tester.results());
 * }</pre>
 */
public final class WindowFunctionTester<R extends Record> {
  /**
   * One call of {@code emit}.
   *
   * @param rows how many rows the window had accepted: what {@code count(*)} would give
   */
  public record Firing<R extends Record>(R result, long rows) {}

  private final BoundFunction<?, R> function;
  private final KeyWindows<?, R, long[]> windows;
  private final List<Firing<R>> firings = new ArrayList<>();
  private Map<String, ?> currentRow = Map.of();
  private Instant now = Instant.MIN;

  private WindowFunctionTester(BoundFunction<?, R> function) {
    this.function = function;
    this.windows = new KeyWindows<>(function, new Recorder(), Limits.DEFAULT);
  }

  /** Takes the call's constants by name. The session's zone is UTC. */
  public static <R extends Record> WindowFunctionTester<R> of(
      WindowFunction<?, R> function, Map<String, ?> constants) {
    return of(function, constants, ZoneOffset.UTC);
  }

  /** Takes the call's constants by name. */
  public static <R extends Record> WindowFunctionTester<R> of(
      WindowFunction<?, R> function, Map<String, ?> constants, ZoneId sessionZone) {
    check(
        constants,
        function.signature().parameters().stream().filter(Constant.class::isInstance).toList());
    String name = function.getClass().getName();
    return new WindowFunctionTester<>(new BoundFunction<>(name, function, constants, sessionZone));
  }

  /** Advances to the time and handles a row. Columns go by name, and one left out is null. */
  public WindowFunctionTester<R> row(Instant time, Map<String, ?> columns) {
    check(columns, function.columns());
    advanceTo(time);
    currentRow = columns;
    windows.onRow(Micros.of(time));
    return advanceTo(time);
  }

  /** Fires the timers up to and including the time, as a stream's clock does. */
  public WindowFunctionTester<R> advanceTo(Instant time) {
    if (time.isBefore(now)) {
      throw new IllegalArgumentException(
          "The clock is at %s and cannot go back to %s. Give rows in time order."
              .formatted(now, time));
    }
    now = time;
    boolean fired = true;
    while (fired) {
      fired = windows.fireNext(Micros.of(time));
    }
    return this;
  }

  /** Ends the input as a batch query does: on event time, one-shot timers fire once. */
  public WindowFunctionTester<R> endBatch() {
    boolean fired = function.signature().clock() == Clock.EVENT_TIME;
    while (fired) {
      fired = windows.fireAfterEnd();
    }
    return this;
  }

  /** All that was emitted so far, in order. */
  public List<R> results() {
    return firings.stream().map(Firing::result).toList();
  }

  /** The results, each with the number of rows behind it. */
  public List<Firing<R>> firings() {
    return List.copyOf(firings);
  }

  /** The windows that a stream would now keep in its state store. */
  public List<Long> openIds() {
    return windows.openWindows().stream().map(window -> window.id()).toList();
  }

  private static void check(Map<String, ?> values, List<? extends Parameter> declared) {
    Map<String, Class<?>> types = new LinkedHashMap<>();
    declared.forEach(parameter -> types.put(parameter.name(), parameter.type()));
    values.forEach(
        (name, value) -> {
          Class<?> type = types.get(name);
          if (type == null) {
            throw new IllegalArgumentException(name + " is not one of " + types.keySet() + ".");
          }
          if (value != null && !type.isInstance(value)) {
            throw new IllegalArgumentException(
                "%s must be a %s, not the %s %s."
                    .formatted(
                        name, type.getSimpleName(), value.getClass().getSimpleName(), value));
          }
        });
  }

  private final class Recorder implements Host<long[]> {
    @Override
    public @Nullable Object value(int column) {
      return currentRow.get(function.columns().get(column).name());
    }

    @Override
    public long[] newAggregates() {
      return new long[1];
    }

    @Override
    public void accumulate(long[] rows) {
      rows[0]++;
    }

    @Override
    public void emit(Record result, long[] rows) {
      firings.add(new Firing<>(function.signature().result().cast(result), rows[0]));
    }
  }
}
