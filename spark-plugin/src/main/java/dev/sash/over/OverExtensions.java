package dev.sash.over;

import dev.sash.catalyst.PhysicalRules;
import dev.sash.catalyst.parser.ParserSubclasses;
import dev.sash.over.function.series.SeriesFunctions;
import dev.sash.over.layout.MarkLayouts;
import dev.sash.over.plan.AdmitFramedAggregates;
import dev.sash.over.plan.CountCollectedSets;
import dev.sash.over.plan.PlanWindows;
import dev.sash.over.plan.ShareWindows;
import dev.sash.over.spread.PlanSpread;
import dev.sash.over.spread.SpreadHotKeys;
import dev.sash.over.syntax.OverParser;
import dev.sash.over.syntax.ResolveFrames;
import dev.sash.over.top.DropIdlePartialTops;
import dev.sash.over.top.PlanTops;
import dev.sash.over.whole.ForgetTotals;
import dev.sash.over.whole.PlanTotals;
import org.apache.spark.sql.SparkSessionExtensions;

/** The rules of the OVER operator. */
public final class OverExtensions {
  private static final ParserSubclasses<OverParser> PARSERS =
      new ParserSubclasses<>(OverParser.class);

  private OverExtensions() {}

  public static void install(SparkSessionExtensions extensions) {
    extensions.injectParser(PARSERS::create);
    extensions.injectResolutionRule(session -> new ResolveFrames());
    SeriesFunctions.install(extensions);
    extensions.injectResolutionRule(session -> AdmitFramedAggregates.inWindows());
    extensions.injectPostHocResolutionRule(session -> AdmitFramedAggregates.inFailedQueries());
    extensions.injectOptimizerRule(session -> new CountCollectedSets());
    extensions.injectPreCBORule(session -> new ShareWindows());
    extensions.injectPreCBORule(session -> new ForgetTotals());
    extensions.injectPlannerStrategy(session -> new MarkLayouts());
    extensions.injectPlannerStrategy(session -> new PlanTotals());
    extensions.injectPlannerStrategy(session -> new PlanSpread());
    extensions.injectQueryStageOptimizerRule(session -> new SpreadHotKeys());
    extensions.injectPlannerStrategy(session -> new PlanTops());
    extensions.injectPlannerStrategy(session -> new PlanWindows());
    PhysicalRules.injectForWholePlans(extensions, new DropIdlePartialTops());
  }
}
