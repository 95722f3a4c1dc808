package dev.sash.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import dev.sash.settings.ApplySettings;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import scala.Option;

/** Sessions with and without Sash, on the one SparkContext of this JVM. */
public final class Sessions {
  public static final String ONE_SWITCH = "spark.sash.enabled";

  /** The flags that release c498a6e had. */
  public static final List<String> FLAGS =
      List.of(
          "spark.sql.window.monotonicDeque.enabled",
          "spark.sash.slidingAggregates.enabled",
          "spark.sash.timeWindow.enabled");

  /**
   * For a test that depends on the order of ties under a single key with nulls. Sash keeps ties as
   * they came. So does Spark, except in its radix sort, which moves a row for each null.
   */
  public static final Map<String, String> STABLE_SORT =
      Map.of("spark.sql.sort.enableRadixSort", "false");

  /** Test JVMs run side by side. */
  private static final Path WAREHOUSE =
      Path.of("target", "warehouse", String.valueOf(ProcessHandle.current().pid()));

  private static SparkSession root;
  private static SparkSession rootWithoutSash;

  private Sessions() {}

  /** For a test that has a JVM of its own and adds static settings. */
  public static SparkSession.Builder builder() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.unsafe.exceptionOnMemoryLeak", true)
        .config("spark.buffer.pageSize", "1m")
        .config("spark.sql.extensions", "dev.sash.SashExtensions")
        .config("spark.sql.extendedExplainProviders", "dev.sash.SashExplain")
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.session.timeZone", "UTC")
        // Before Spark 4 it is off by default.
        .config("spark.sql.ansi.enabled", true)
        // Generated code that does not compile must fail a test, not run slowly.
        .config("spark.sql.codegen.fallback", false)
        .config("spark.sql.artifact.isolation.enabled", false)
        .config("spark.sql.warehouse.dir", WAREHOUSE.toUri().toString());
  }

  /** A new session with every flag off. */
  public static synchronized SparkSession flagsOff() {
    if (root == null || root.sparkContext().isStopped()) {
      root = builder().getOrCreate();
    }
    SparkSession session = root.newSession();
    SparkSession.setActiveSession(session);
    return session;
  }

  /** A new session with every flag on. */
  public static SparkSession flagsOn() {
    SparkSession session = flagsOff();
    session.conf().set(ONE_SWITCH, true);
    return session;
  }

  /**
   * A new session that lacks the extension: the baseline of a differential test. It shares tables
   * and caches with the other sessions, so drop a cache that Sash filled before it runs the same
   * query.
   */
  public static synchronized SparkSession withoutSash() {
    if (rootWithoutSash == null || rootWithoutSash.sparkContext().isStopped()) {
      SparkSession loaded = flagsOff();
      rootWithoutSash = withOnly(new SparkSessionExtensions(), loaded);
      assertThat(ApplySettings.isInstalledIn(loaded)).isTrue();
      assertThat(ApplySettings.isInstalledIn(rootWithoutSash)).isFalse();
    }
    return asBaseline(rootWithoutSash.newSession());
  }

  /** As {@link #withoutSash()}, with another session's settings and temporary views. */
  public static SparkSession withoutSashLike(SparkSession other) {
    return like(other, withoutSash());
  }

  /** Gives a session that lacks Sash the other's settings and temporary views. */
  public static SparkSession like(SparkSession other, SparkSession session) {
    Scala.javaMap(other.conf().getAll()).forEach(session.sessionState().conf()::setConfString);
    SessionCatalog views = other.sessionState().catalog();
    for (String name : Scala.list(views.getTempViewNames())) {
      session.sessionState().catalog().createTempView(name, views.getRawTempView(name).get(), true);
    }
    return asBaseline(session);
  }

  /** As {@link #withoutSash()}, with a test's own extensions. */
  public static SparkSession withoutSashButWith(SparkSessionExtensions extensions) {
    return asBaseline(withOnly(extensions, flagsOff()));
  }

  private static SparkSession asBaseline(SparkSession session) {
    session.conf().unset("spark.sql.extendedExplainProviders");
    session.conf().unset(ONE_SWITCH);
    SparkSession.setActiveSession(session);
    return session;
  }

  /**
   * Every other way to make a session loads the extensions that the context names. Spark 4 added
   * this constructor's last argument.
   */
  private static SparkSession withOnly(SparkSessionExtensions extensions, SparkSession loaded) {
    Constructor<?> constructor =
        Arrays.stream(loaded.getClass().getConstructors())
            .filter(
                each -> List.of(each.getParameterTypes()).contains(SparkSessionExtensions.class))
            .findFirst()
            .orElseThrow();
    Object[] arguments = {
      loaded.sparkContext(),
      Option.apply(loaded.sharedState()),
      Option.empty(),
      extensions,
      Scala.map(Map.of()),
      Scala.map(Map.of())
    };
    try {
      return (SparkSession)
          constructor.newInstance(Arrays.copyOf(arguments, constructor.getParameterCount()));
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("Cannot make a session without extensions", failure);
    }
  }

  public static SparkSession with(SparkSession session, Map<String, String> settings) {
    settings.forEach(session.conf()::set);
    return session;
  }
}
