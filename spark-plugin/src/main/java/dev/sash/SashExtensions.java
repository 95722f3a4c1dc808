package dev.sash;

import dev.sash.catalyst.ResolveVariableArguments;
import dev.sash.catalyst.Switches;
import dev.sash.custom.WindowFunctions;
import dev.sash.exchange.ExchangeExtensions;
import dev.sash.over.OverExtensions;
import dev.sash.over.streaming.StreamingExtensions;
import dev.sash.sort.ReplaceSorts;
import dev.sash.stream.StatefulRules;
import dev.sash.time.TimeExtensions;
import dev.sash.time.fill.FillExtensions;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Loads Sash into a session. Name it in {@code spark.sql.extensions}. */
public final class SashExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    if (!Compatibility.check()) {
      return BoxedUnit.UNIT;
    }
    Switches.define();
    extensions.injectCheckRule(ApplySettings::new);
    SashVersion.install(extensions);
    ClientFunctions.install(extensions);
    extensions.injectResolutionRule(ResolveVariableArguments::new);
    OverExtensions.install(extensions);
    TimeExtensions.install(extensions);
    WindowFunctions.install(extensions);
    StreamingExtensions.install(extensions);
    FillExtensions.install(extensions);
    StatefulRules.install(extensions);
    ReplaceSorts.install(extensions);
    ExchangeExtensions.install(extensions);
    WindowReport.install(extensions);
    return BoxedUnit.UNIT;
  }
}
