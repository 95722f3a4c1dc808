package dev.sash.over;

import dev.sash.over.plan.AdmitFramedAggregates;
import dev.sash.over.plan.CountCollectedSets;
import dev.sash.over.plan.PlanWindows;
import org.apache.spark.sql.SparkSessionExtensions;

/** The rules of the OVER operator. */
public final class OverExtensions {
  private OverExtensions() {}

  public static void install(SparkSessionExtensions extensions) {
    extensions.injectResolutionRule(session -> AdmitFramedAggregates.inWindows());
    extensions.injectPostHocResolutionRule(session -> AdmitFramedAggregates.inFailedQueries());
    extensions.injectOptimizerRule(session -> new CountCollectedSets());
    extensions.injectPlannerStrategy(session -> new PlanWindows());
  }
}
