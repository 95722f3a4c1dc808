package dev.sash.trigger;

import static java.util.Objects.requireNonNull;

import dev.sash.api.Constant;
import dev.sash.api.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One window's state, timers and aggregates. Until it has a state, it is only being offered. */
public final class OpenWindow<S extends Record, R extends Record, A> implements Window<R> {
  private final KeyWindows<S, R, A> key;
  private final long id;
  private final Map<String, Timer> timers = new HashMap<>();
  private @Nullable S state;
  private @Nullable A aggregates;
  private boolean closed;

  /** The open window with the next higher id. A closed window keeps its last value. */
  @Nullable OpenWindow<S, R, A> next;

  OpenWindow(KeyWindows<S, R, A> key, long id) {
    this.key = key;
    this.id = id;
  }

  public S state() {
    return requireNonNull(state);
  }

  public A aggregates() {
    return requireNonNull(aggregates);
  }

  public Collection<Timer> timers() {
    return timers.values();
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public Instant now() {
    return key.now();
  }

  @Override
  public void emit(R result) {
    if (aggregates == null) {
      throw key.function.misuse("called emit in open. Emit in onRow, which gets the same row.");
    }
    key.function.checkFiringTime(requireNonNull(result, "The result is null."), now());
    key.host.emit(result, aggregates);
  }

  @Override
  public void at(String timer, Instant time) {
    long micros = Micros.of(time);
    if (micros <= key.time() && key.inTimer()) {
      throw key.function.misuse(
          "set the timer '%s' to %s from a timer at %s. Choose a later time, or it would never end."
              .formatted(timer, time, now()));
    }
    set(new Timer(Math.max(micros, key.time()), id, timer, 0));
  }

  @Override
  public void every(String timer, Duration period) {
    every(timer, period, now());
  }

  @Override
  public void every(String timer, Duration period, Instant origin) {
    long length = TimeUnit.MICROSECONDS.convert(period);
    if (length <= 0) {
      throw key.function.misuse(
          "gave the timer '%s' the period %s. It must be positive: a microsecond or more."
              .formatted(timer, period));
    }
    long sinceTick = Math.floorMod(Math.subtractExact(key.time(), Micros.of(origin)), length);
    set(new Timer(Micros.later(key.time(), length - sinceTick), id, timer, length));
  }

  @Override
  public void cancel(String timer) {
    Timer pending = timers.remove(timer);
    if (pending != null) {
      key.timers.remove(pending);
    }
  }

  @Override
  public void close() {
    closed = true;
  }

  @Override
  public <T> T get(Constant<T> constant) {
    return key.function.get(constant);
  }

  @Override
  public ZoneId sessionZone() {
    return key.function.sessionZone();
  }

  void start(S firstState, A firstAggregates) {
    state = firstState;
    aggregates = firstAggregates;
  }

  void update(S nextState) {
    state = nextState;
  }

  boolean isClosed() {
    return closed;
  }

  void set(Timer timer) {
    cancel(requireNonNull(timer.name(), "The timer's name is null."));
    if (timer.time() != Micros.NEVER) {
      key.checkRoomForTimer(key.timers.size());
      timers.put(timer.name(), timer);
      key.timers.add(timer);
    }
  }
}
