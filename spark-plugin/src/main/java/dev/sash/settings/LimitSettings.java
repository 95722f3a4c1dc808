package dev.sash.settings;

import dev.sash.trigger.Limits;
import org.apache.spark.sql.internal.SQLConf;

/** The settings behind {@link Limits}. */
public final class LimitSettings {
  private static final Setting<Integer> MAX_OPEN_WINDOWS =
      Setting.positive(
          Limits.OPEN_WINDOWS_KEY,
          Limits.DEFAULT.openWindows(),
          "The most windows that a user-defined window may hold open for one key.");
  private static final Setting<Integer> MAX_TIMERS =
      Setting.positive(
          Limits.TIMERS_KEY,
          Limits.DEFAULT.timers(),
          "The most timers that a user-defined window may have pending for one key.");

  private LimitSettings() {}

  /** Initialises the class, so that Spark knows the settings before a query reads one. */
  public static void define() {}

  public static Limits read(SQLConf conf) {
    return new Limits(MAX_OPEN_WINDOWS.get(conf), MAX_TIMERS.get(conf));
  }
}
