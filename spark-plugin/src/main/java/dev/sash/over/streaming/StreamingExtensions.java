package dev.sash.over.streaming;

import org.apache.spark.sql.SparkSessionExtensions;

/** The rules of OVER on a stream. */
public final class StreamingExtensions {
  private StreamingExtensions() {}

  public static void install(SparkSessionExtensions extensions) {
    StreamSettings.define();
    extensions.injectPostHocResolutionRule(session -> new AdmitStreamWindows());
    extensions.injectCheckRule(CheckOverStreams::new);
    extensions.injectPlanNormalizationRule(session -> PlanStreamWindows.forExplaining());
  }
}
