package dev.sash;

import dev.sash.catalyst.call.BuiltInFunction;
import dev.sash.catalyst.call.ResolveVariableArguments;
import dev.sash.catalyst.filter.PushKeyFilters;
import dev.sash.catalyst.plan.LateOptimizerRules;
import dev.sash.catalyst.plan.PhysicalRules;
import dev.sash.custom.analysis.BindWindowCalls;
import dev.sash.custom.analysis.RewriteWindowCalls;
import dev.sash.custom.analysis.SashWindowFunction;
import dev.sash.custom.ddl.LinkCatalogLookups;
import dev.sash.custom.ddl.WindowFunctionSyntax;
import dev.sash.custom.exec.CheckWindowFunctionStreams;
import dev.sash.explain.ClientFunctions;
import dev.sash.explain.Compatibility;
import dev.sash.explain.SashVersion;
import dev.sash.explain.WindowReport;
import dev.sash.function.TimeWeightedCall;
import dev.sash.join.PlanJoins;
import dev.sash.join.PlanNearestAndSubqueries;
import dev.sash.join.PlanStreamJoins;
import dev.sash.join.asof.AsOfFunction;
import dev.sash.join.asof.AsOfSyntax;
import dev.sash.join.asof.ResolveAsOfJoins;
import dev.sash.join.matches.DropIdleTieKeys;
import dev.sash.join.matches.PackLeftColumns;
import dev.sash.join.matches.PruneLeftPartitions;
import dev.sash.join.matches.PushLeftFilters;
import dev.sash.operator.exchange.PackExchanges;
import dev.sash.operator.scan.ReadColumns;
import dev.sash.operator.sort.ReplaceSorts;
import dev.sash.over.plan.AdmitFramedAggregates;
import dev.sash.over.plan.CountCollectedSets;
import dev.sash.over.plan.ShareWindows;
import dev.sash.over.series.BindSeriesCalls;
import dev.sash.over.series.SeriesFunctions;
import dev.sash.over.spread.GatherCaches;
import dev.sash.over.spread.SpreadHotKeys;
import dev.sash.over.strategy.WindowStrategy;
import dev.sash.over.stream.AdmitStreamWindows;
import dev.sash.over.stream.CheckOverStreams;
import dev.sash.over.stream.PlanStreamWindows;
import dev.sash.over.syntax.CloseVaryingOffsets;
import dev.sash.over.syntax.FrameFunction;
import dev.sash.over.syntax.OverSyntax;
import dev.sash.over.syntax.ResolveFrames;
import dev.sash.over.top.DropIdlePartialTops;
import dev.sash.over.totals.ForgetTotals;
import dev.sash.pattern.analysis.ResolvePatterns;
import dev.sash.pattern.plan.PrunePatterns;
import dev.sash.pattern.plan.SashPattern;
import dev.sash.pattern.stream.CheckPatternStreams;
import dev.sash.pattern.stream.PlanStreamPatterns;
import dev.sash.pattern.syntax.PatternRequest;
import dev.sash.pattern.syntax.PatternSyntax;
import dev.sash.settings.ApplySettings;
import dev.sash.settings.LimitSettings;
import dev.sash.settings.PatternSettings;
import dev.sash.settings.StreamSettings;
import dev.sash.settings.Switches;
import dev.sash.stream.AdmitRowsAtWatermark;
import dev.sash.stream.CheckWatermarks;
import dev.sash.stream.ChooseStateStore;
import dev.sash.stream.EndAvailableNow;
import dev.sash.stream.FitKeysToEncoding;
import dev.sash.stream.SeparateStores;
import dev.sash.stream.SeparateWatermarks;
import dev.sash.stream.SortByTime;
import dev.sash.stream.manifest.CheckManifests;
import dev.sash.stream.stray.TakeBackWatermark;
import dev.sash.stream.waiting.CountEachRunApart;
import dev.sash.stream.waiting.ReportWaitingRows;
import dev.sash.syntax.SashParser;
import dev.sash.time.FollowTimeWindowFlag;
import dev.sash.time.TimeWindowManifest;
import dev.sash.time.call.FunctionDescriptions;
import dev.sash.time.call.ResolveTimeWindows;
import dev.sash.time.call.TimeWindowCalls;
import dev.sash.time.fill.CheckFilledStreams;
import dev.sash.time.fill.CheckFills;
import dev.sash.time.fill.RewriteFills;
import dev.sash.time.fill.SashFill;
import dev.sash.time.fill.WindowToFill;
import dev.sash.time.session.PlanSessions;
import dev.sash.time.slicing.PlanSlices;
import dev.sash.time.slicing.SliceAggregates;
import dev.sash.time.slicing.SliceStreams;
import dev.sash.time.weighted.RewriteWeightedMeans;
import dev.sash.time.weighted.WeightedMean;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Loads Sash into a session. Name it in {@code spark.sql.extensions}. */
public final class SashExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    if (Compatibility.check()) {
      Rules.addTo(extensions);
    }
    return BoxedUnit.UNIT;
  }

  /** Every rule, in the order in which it runs. A Spark that Sash does not suit never loads it. */
  private static final class Rules {
    static void addTo(SparkSessionExtensions spark) {
      Switches.define();
      LimitSettings.define();
      StreamSettings.define();
      PatternSettings.define();

      spark.injectParser(
          (session, next) ->
              SashParser.before(
                  next,
                  new OverSyntax(session),
                  new AsOfSyntax(),
                  new PatternSyntax(),
                  new WindowFunctionSyntax(session)));

      BuiltInFunction.inject(
          spark,
          SashVersion.function(),
          ClientFunctions.ARGUMENT,
          ClientFunctions.DISTINCT,
          ClientFunctions.EXPLAIN,
          FrameFunction.FUNCTION,
          AsOfFunction.MATCH,
          PatternRequest.FUNCTION,
          SeriesFunctions.EWMA,
          SeriesFunctions.EWM_STDDEV,
          SeriesFunctions.EWM_VARIANCE,
          SeriesFunctions.INTERPOLATE,
          TimeWeightedCall.FUNCTION,
          new BuiltInFunction(FunctionDescriptions.WINDOW, TimeWindowCalls::window),
          new BuiltInFunction(
              FunctionDescriptions.CUMULATE_WINDOW, TimeWindowCalls::cumulateWindow));

      spark.injectResolutionRule(ResolveVariableArguments::new);
      spark.injectResolutionRule(session -> new ResolveFrames());
      spark.injectResolutionRule(session -> new BindSeriesCalls());
      spark.injectResolutionRule(session -> AdmitFramedAggregates.inWindows());
      spark.injectResolutionRule(session -> new ResolveTimeWindows());
      spark.injectResolutionRule(session -> new WeightedMean.Bind());
      spark.injectResolutionRule(session -> new ResolveAsOfJoins());
      spark.injectResolutionRule(PatternRequest.Resolve::new);
      spark.injectResolutionRule(ResolvePatterns::new);
      spark.injectResolutionRule(LinkCatalogLookups::new);
      spark.injectResolutionRule(session -> new BindWindowCalls());

      spark.injectPostHocResolutionRule(session -> new CloseVaryingOffsets());
      spark.injectPostHocResolutionRule(session -> AdmitFramedAggregates.inFailedQueries());
      spark.injectPostHocResolutionRule(session -> new RewriteWeightedMeans());
      spark.injectPostHocResolutionRule(session -> new RewriteWindowCalls());
      spark.injectPostHocResolutionRule(PlanStreamPatterns::atStart);
      spark.injectPostHocResolutionRule(Rules::streamJoins);
      spark.injectPostHocResolutionRule(AdmitStreamWindows::new);
      spark.injectPostHocResolutionRule(session -> new RewriteFills());
      spark.injectPostHocResolutionRule(
          session ->
              new AdmitRowsAtWatermark(
                  List.of(new CheckWindowFunctionStreams(session), new CheckOverStreams(session))));

      spark.injectPostHocResolutionRule(session -> new CountEachRunApart());
      spark.injectCheckRule(ApplySettings::new);

      spark.injectCheckRule(session -> new CheckFills());

      spark.injectCheckRule(session -> new CheckWatermarks());
      spark.injectCheckRule(Rules::manifests);
      spark.injectCheckRule(TakeBackWatermark::new);
      spark.injectCheckRule(ChooseStateStore::new);

      addPlanningTo(spark);
    }

    private static void addPlanningTo(SparkSessionExtensions spark) {
      spark.injectPlanNormalizationRule(session -> new WindowToFill.Forget());
      spark.injectPlanNormalizationRule(FollowTimeWindowFlag::new);
      spark.injectPlanNormalizationRule(PlanStreamPatterns::forExplaining);
      spark.injectPlanNormalizationRule(session -> streamJoins(session).forExplaining());
      spark.injectPlanNormalizationRule(session -> PlanStreamWindows.forExplaining());
      spark.injectPlanNormalizationRule(PlanNearestAndSubqueries::new);

      spark.injectOptimizerRule(session -> new CountCollectedSets());
      spark.injectOptimizerRule(session -> new PushKeyFilters());
      spark.injectOptimizerRule(session -> new PushLeftFilters());
      spark.injectOptimizerRule(session -> new DropIdleTieKeys());
      spark.injectOptimizerRule(session -> new PrunePatterns());
      spark.injectOptimizerRule(session -> new FitKeysToEncoding());

      spark.injectPreCBORule(PlanJoins::new);
      spark.injectPreCBORule(session -> new GatherCaches());
      spark.injectPreCBORule(session -> new ShareWindows());
      spark.injectPreCBORule(session -> new ForgetTotals());

      LateOptimizerRules.inject(spark, PruneLeftPartitions.INSTANCE);
      LateOptimizerRules.inject(spark, PackLeftColumns.INSTANCE);
      LateOptimizerRules.inject(spark, SliceAggregates.INSTANCE);

      spark.injectPlannerStrategy(session -> new WindowStrategy());
      spark.injectPlannerStrategy(session -> new PlanSlices());
      spark.injectPlannerStrategy(PlanSessions::new);
      spark.injectPlannerStrategy(session -> new SashWindowFunction.Strategy());
      spark.injectPlannerStrategy(session -> new SashFill.Strategy());
      spark.injectPlannerStrategy(session -> new SashPattern.Strategy());

      // These must see both sides of a shuffle, and adaptive execution shows the rules below only
      // one stage at a time. They are below too, for other plans, and leave their own work alone.
      spark.injectQueryStagePrepRule(session -> new DropIdlePartialTops());
      spark.injectQueryStagePrepRule(session -> new ReplaceSorts());
      spark.injectQueryStagePrepRule(session -> new PackExchanges());

      spark.injectQueryStageOptimizerRule(session -> new SpreadHotKeys());

      PhysicalRules physical =
          new PhysicalRules(
              List.of(
                  new DropIdlePartialTops(),
                  new SliceStreams(),
                  new SeparateWatermarks(),
                  new SortByTime(),
                  new SeparateStores(),
                  new EndAvailableNow(),
                  new ReportWaitingRows(),
                  new ReplaceSorts(),
                  new PackExchanges()),
              List.of(new WindowReport.Watch(), new ReadColumns()));
      spark.injectColumnar(session -> physical);
    }

    private static CheckManifests manifests(SparkSession session) {
      return new CheckManifests(
          session,
          List.of(
              new TimeWindowManifest(session),
              new CheckWindowFunctionStreams(session),
              new CheckFilledStreams(session),
              new CheckPatternStreams(session),
              new CheckOverStreams(session)));
    }

    private static PlanStreamJoins streamJoins(SparkSession session) {
      return new PlanStreamJoins(
          session, AdmitStreamWindows::admitted, new CheckOverStreams(session));
    }
  }
}
