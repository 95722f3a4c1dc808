package dev.sash.trigger;

/**
 * A pending timer of a key. Timers sort in the order in which they fire.
 *
 * @param period 0 for a timer that fires once
 */
public record Timer(long time, long window, String name, long period) implements Comparable<Timer> {
  @Override
  public int compareTo(Timer other) {
    if (time != other.time) {
      return Long.compare(time, other.time);
    }
    return window != other.window ? Long.compare(window, other.window) : name.compareTo(other.name);
  }
}
