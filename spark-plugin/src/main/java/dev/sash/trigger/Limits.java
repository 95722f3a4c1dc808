package dev.sash.trigger;

import java.io.Serializable;

/** What one key may hold at once. */
public record Limits(int openWindows, int timers) implements Serializable {
  public static final String OPEN_WINDOWS_KEY = "spark.sash.windowFunction.maxOpenWindows";
  public static final String TIMERS_KEY = "spark.sash.windowFunction.maxTimers";
  public static final Limits DEFAULT = new Limits(10_000, 100_000);
}
