package dev.sash.stream;

import dev.sash.catalyst.PhysicalRules;
import org.apache.spark.sql.SparkSessionExtensions;

/** Adds the rules that every plan with a {@link RowProcessor} needs. */
public final class StatefulRules {
  private StatefulRules() {}

  public static void install(SparkSessionExtensions extensions) {
    extensions.injectOptimizerRule(session -> new FitKeysToEncoding());
    PhysicalRules.inject(extensions, new SeparateWatermarks());
    PhysicalRules.inject(extensions, new EndAvailableNow());
  }
}
