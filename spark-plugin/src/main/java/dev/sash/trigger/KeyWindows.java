package dev.sash.trigger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The open windows and timers of one key at a time.
 *
 * <p>The host drives it one event at a time, and so can hand on each result before the next is
 * made: a periodic timer may fire millions of times between two rows. Before a row at time t, the
 * host calls {@code fireNext(t)} until it returns false.
 */
public final class KeyWindows<S extends Record, R extends Record, A> {
  final BoundFunction<S, R> function;
  final Host<A> host;
  final NavigableMap<Long, OpenWindow<S, R, A>> windows = new TreeMap<>();
  final NavigableSet<Timer> timers = new TreeSet<>();

  private final Limits limits;
  private final CurrentRow<S> row = new CurrentRow<>(this);
  private final Set<Map.Entry<Long, String>> firedAfterEnd = new HashSet<>();

  /** A row may go to thousands of windows, and walking a list is much quicker than searching. */
  private @Nullable OpenWindow<S, R, A> lowest;

  private long time;
  private @Nullable Instant now;
  private boolean inTimer;

  public KeyWindows(BoundFunction<S, R> function, Host<A> host, Limits limits) {
    this.function = function;
    this.host = host;
    this.limits = limits;
  }

  /** Handles the host's current row. */
  public void onRow(long rowTime) {
    moveTo(rowTime, false);
    row.clearAssigned();
    try {
      function.function().assign(row, row);
    } catch (Exception | LinkageError | AssertionError failure) {
      throw function.failure("assign", failure);
    }
    row.sortAssigned();
    OpenWindow<S, R, A> expected = lowest;
    for (int index = 0; index < row.assignedCount(); index++) {
      long id = row.assigned(index);
      OpenWindow<S, R, A> window =
          expected != null && expected.id() == id ? expected : windows.get(id);
      if (window == null) {
        window = open(id);
      }
      if (window != null) {
        accept(window);
        expected = window.next;
      }
    }
  }

  /** Fires the earliest timer that is due by the limit, and returns whether there was one. */
  public boolean fireNext(long limit) {
    if (timers.isEmpty() || timers.first().time() > limit) {
      return false;
    }
    fire(timers.first());
    return true;
  }

  /**
   * Fires the next timer after a batch's last row, and returns whether there was one. Periodic
   * timers are over, and a name fires once, or a timer that sets itself again would never end.
   */
  public boolean fireAfterEnd() {
    while (!timers.isEmpty()) {
      Timer timer = timers.first();
      if (timer.period() == 0 && firedAfterEnd.add(Map.entry(timer.window(), timer.name()))) {
        checkRoomForTimer(firedAfterEnd.size() - 1);
        fire(timer);
        return true;
      }
      windowOf(timer).cancel(timer.name());
    }
    return false;
  }

  /** The time of the earliest timer, or {@link Micros#NEVER}. */
  public long nextTimer() {
    return timers.isEmpty() ? Micros.NEVER : timers.first().time();
  }

  public Collection<OpenWindow<S, R, A>> openWindows() {
    return windows.values();
  }

  /** Puts back a window that a stream had stored. */
  public void restore(long id, Record state, A aggregates, List<Timer> pending) {
    OpenWindow<S, R, A> window = new OpenWindow<>(this, id);
    window.start(function.signature().state().cast(state), aggregates);
    pending.forEach(window::set);
    link(window);
  }

  /** Forgets the key, to start on another. */
  public void clear() {
    windows.clear();
    lowest = null;
    timers.clear();
    firedAfterEnd.clear();
  }

  long[] openIds() {
    long[] ids = new long[windows.size()];
    int index = 0;
    for (OpenWindow<S, R, A> window = lowest; window != null; window = window.next) {
      ids[index++] = window.id();
    }
    return ids;
  }

  long time() {
    return time;
  }

  Instant now() {
    if (now == null) {
      now = Micros.toInstant(time);
    }
    return now;
  }

  boolean inTimer() {
    return inTimer;
  }

  void checkRoomForWindow(int held) {
    if (held >= limits.openWindows()) {
      throw function.misuse(
          "needs more than %d open windows for one key. Close finished windows, or raise %s."
              .formatted(limits.openWindows(), Limits.OPEN_WINDOWS_KEY));
    }
  }

  void checkRoomForTimer(int held) {
    if (held >= limits.timers()) {
      throw function.misuse(
          "needs more than %d timers for one key. Reuse their names, or raise %s."
              .formatted(limits.timers(), Limits.TIMERS_KEY));
    }
  }

  private @Nullable OpenWindow<S, R, A> open(long id) {
    OpenWindow<S, R, A> window = new OpenWindow<>(this, id);
    S state;
    try {
      state = function.function().open(row, window);
    } catch (Exception | LinkageError | AssertionError failure) {
      throw function.failure("open", failure);
    }
    if (state == null || window.isClosed()) {
      purge(window);
      return null;
    }
    checkRoomForWindow(windows.size());
    window.start(state, host.newAggregates());
    link(window);
    return window;
  }

  private void accept(OpenWindow<S, R, A> window) {
    host.accumulate(window.aggregates());
    S state;
    try {
      state = function.function().onRow(window.state(), row, window);
    } catch (Exception | LinkageError | AssertionError failure) {
      throw function.failure("onRow", failure);
    }
    settle(window, state);
  }

  private void fire(Timer timer) {
    moveTo(timer.time(), true);
    OpenWindow<S, R, A> window = windowOf(timer);
    if (timer.period() == 0) {
      window.cancel(timer.name());
    } else {
      long next = Micros.later(time, timer.period());
      window.set(new Timer(next, timer.window(), timer.name(), timer.period()));
    }
    S state;
    try {
      state = function.function().onTimer(window.state(), timer.name(), window);
    } catch (Exception | LinkageError | AssertionError failure) {
      throw function.failure("onTimer", failure);
    }
    settle(window, state);
  }

  private void settle(OpenWindow<S, R, A> window, @Nullable S state) {
    host.settle(window.aggregates(), window.isClosed());
    if (window.isClosed()) {
      purge(window);
    } else if (state == null) {
      throw function.misuse("returned a null state. To drop a window, call window.close().");
    } else {
      window.update(state);
    }
  }

  private void purge(OpenWindow<S, R, A> window) {
    window.timers().forEach(timers::remove);
    if (windows.remove(window.id()) != null) {
      replaceAfterLower(window.id(), window.next);
    }
  }

  private void link(OpenWindow<S, R, A> window) {
    window.next = replaceAfterLower(window.id(), window);
    windows.put(window.id(), window);
  }

  /**
   * Puts a window in the list after all that have a lower id, and returns the one that was there.
   */
  private @Nullable OpenWindow<S, R, A> replaceAfterLower(
      long id, @Nullable OpenWindow<S, R, A> window) {
    OpenWindow<S, R, A> replaced = lowest;
    if (replaced == null || replaced.id() >= id) {
      lowest = window;
    } else {
      OpenWindow<S, R, A> lower = windows.lowerEntry(id).getValue();
      replaced = lower.next;
      lower.next = window;
    }
    return replaced;
  }

  private OpenWindow<S, R, A> windowOf(Timer timer) {
    return requireNonNull(windows.get(timer.window()));
  }

  private void moveTo(long eventTime, boolean isTimer) {
    time = eventTime;
    now = null;
    inTimer = isTimer;
  }
}
