package dev.sash.custom;

import dev.sash.catalyst.parser.ParserSubclasses;
import dev.sash.custom.analysis.BindWindowCalls;
import dev.sash.custom.analysis.LimitSettings;
import dev.sash.custom.analysis.PushKeyFilters;
import dev.sash.custom.analysis.RewriteWindowCalls;
import dev.sash.custom.analysis.SashWindowFunction;
import dev.sash.custom.ddl.LinkCatalogLookups;
import dev.sash.custom.ddl.WindowFunctionParser;
import dev.sash.custom.exec.CheckWindowFunctionStreams;
import org.apache.spark.sql.SparkSessionExtensions;

/** Adds user-defined windows to a session. */
public final class WindowFunctions {
  private static final ParserSubclasses<WindowFunctionParser> PARSERS =
      new ParserSubclasses<>(WindowFunctionParser.class);

  private WindowFunctions() {}

  public static void install(SparkSessionExtensions extensions) {
    LimitSettings.define();
    extensions.injectParser(PARSERS::create);
    extensions.injectResolutionRule(LinkCatalogLookups::new);
    extensions.injectResolutionRule(session -> new BindWindowCalls());
    extensions.injectPostHocResolutionRule(session -> new RewriteWindowCalls());
    extensions.injectCheckRule(CheckWindowFunctionStreams::new);
    extensions.injectOptimizerRule(session -> new PushKeyFilters());
    extensions.injectPlannerStrategy(session -> new SashWindowFunction.Strategy());
  }
}
