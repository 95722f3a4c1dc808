package dev.sash.time;

import dev.sash.catalyst.BuiltInFunctions;
import dev.sash.catalyst.LateOptimizerRules;
import dev.sash.catalyst.PhysicalRules;
import dev.sash.time.call.FunctionDescriptions;
import dev.sash.time.call.ResolveTimeWindows;
import dev.sash.time.call.TimeWindowCalls;
import dev.sash.time.slicing.PlanSlices;
import dev.sash.time.slicing.SliceAggregates;
import dev.sash.time.slicing.SliceStreams;
import org.apache.spark.sql.SparkSessionExtensions;

/** Adds time windows to a session. */
public final class TimeExtensions {
  private TimeExtensions() {}

  public static void install(SparkSessionExtensions extensions) {
    BuiltInFunctions.inject(extensions, FunctionDescriptions.WINDOW, TimeWindowCalls::window);
    BuiltInFunctions.inject(
        extensions, FunctionDescriptions.CUMULATE_WINDOW, TimeWindowCalls::cumulateWindow);
    extensions.injectResolutionRule(session -> new ResolveTimeWindows());
    extensions.injectCheckRule(TimeWindowManifest::new);
    extensions.injectPlanNormalizationRule(FollowTimeWindowFlag::new);
    LateOptimizerRules.inject(extensions, SliceAggregates.INSTANCE);
    extensions.injectPlannerStrategy(session -> new PlanSlices());
    PhysicalRules.inject(extensions, new SliceStreams());
  }
}
