package dev.sash.settings;

/** The settings of MATCH_RECOGNIZE. */
public final class PatternSettings {
  public static final Setting<Integer> STEPS_PER_ROW =
      Setting.positive(
          "spark.sash.pattern.maxStepsPerRow",
          1000,
          "The most steps for each row that MATCH_RECOGNIZE takes before it fails, where a condition depends on the match so far.");

  private PatternSettings() {}

  /** Initialises the class, so that Spark knows the setting before a query reads it. */
  public static void define() {}
}
