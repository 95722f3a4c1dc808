package dev.sash.settings;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.SetCommand;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Acts on a session's settings each time that it has analysed a query: warns of misspelt keys, and
 * adds Sash's part to EXPLAIN.
 */
public final class ApplySettings implements Function1<LogicalPlan, BoxedUnit> {
  private static final String PROVIDERS = "spark.sql.extendedExplainProviders";

  private final SparkSession session;
  private final Set<String> warnings = new HashSet<>();
  private boolean addedProvider;

  public ApplySettings(SparkSession session) {
    this.session = session;
  }

  public static boolean isInstalledIn(SparkSession session) {
    return session
        .sessionState()
        .analyzer()
        .extendedCheckRules()
        .exists(rule -> rule instanceof ApplySettings);
  }

  @Override
  public synchronized BoxedUnit apply(LogicalPlan plan) {
    SQLConf conf = session.sessionState().conf();
    UnknownSettings.in(conf).forEach(this::warnOnce);
    if (plan instanceof SetCommand set && set.kv().exists(entry -> entry._2().isDefined())) {
      UnknownSettings.problem(set.kv().get()._1()).ifPresent(this::warnOnce);
    }
    provideExplain(conf);
    return BoxedUnit.UNIT;
  }

  private void warnOnce(String warning) {
    if (warnings.add(warning)) {
      LoggerFactory.getLogger("dev.sash.SashExtensions").warn(warning);
    }
  }

  /**
   * Spark fails every query if it cannot load a provider. Named here and not in a properties file,
   * this one is asked for only where the jar is.
   */
  private void provideExplain(SQLConf conf) {
    boolean wanted = Switches.EXPLAIN.get(conf);
    if (!wanted && !addedProvider) {
      return;
    }
    Set<String> providers =
        Arrays.stream(conf.getConfString(PROVIDERS, "").split(","))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toCollection(LinkedHashSet::new));
    String name = "dev.sash.SashExplain";
    if (wanted ? providers.add(name) : providers.remove(name)) {
      conf.setConfString(PROVIDERS, String.join(",", providers));
      addedProvider = wanted;
    }
  }
}
