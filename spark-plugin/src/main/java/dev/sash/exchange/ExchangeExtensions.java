package dev.sash.exchange;

import dev.sash.catalyst.PhysicalRules;
import org.apache.spark.sql.SparkSessionExtensions;

/** Adds the packed exchange and the reading of column vectors to a session. */
public final class ExchangeExtensions {
  private ExchangeExtensions() {}

  /** Call this after installing the rules that place Sash's operators and sorts. */
  public static void install(SparkSessionExtensions extensions) {
    PhysicalRules.injectForWholePlans(extensions, new PackExchanges());
    PhysicalRules.injectAfterTransitions(extensions, new ReadColumns());
  }
}
