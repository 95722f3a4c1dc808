package dev.sash.over;

import dev.sash.over.plan.AdmitFramedAggregates;
import dev.sash.over.plan.PlanWindows;
import org.apache.spark.sql.SparkSessionExtensions;

/** The rules of the OVER operator. */
public final class OverExtensions {
  private OverExtensions() {}

  public static void install(SparkSessionExtensions extensions) {
    extensions.injectPostHocResolutionRule(session -> new AdmitFramedAggregates());
    extensions.injectPlannerStrategy(session -> new PlanWindows());
  }
}
