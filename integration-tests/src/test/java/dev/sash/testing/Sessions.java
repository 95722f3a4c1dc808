package dev.sash.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Sessions with Sash loaded, on the one SparkContext of this JVM. */
public final class Sessions {
  public static final String ONE_SWITCH = "spark.sash.enabled";

  /** The flags that the first release had. */
  public static final List<String> FLAGS =
      List.of(
          "spark.sql.window.monotonicDeque.enabled",
          "spark.sash.slidingAggregates.enabled",
          "spark.sash.timeWindow.enabled");

  /** Test JVMs run side by side. */
  private static final Path WAREHOUSE =
      Path.of("target", "warehouse", String.valueOf(ProcessHandle.current().pid()));

  private static SparkSession root;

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
        // Spark's radix sort reorders ties around nulls, and its other sort keeps them as Sash
        // does.
        .config("spark.sql.sort.enableRadixSort", false)
        // Generated code that does not compile must fail a test, not run slowly.
        .config("spark.sql.codegen.fallback", false)
        .config("spark.sql.artifact.isolation.enabled", false)
        .config("spark.sql.warehouse.dir", WAREHOUSE.toUri().toString());
  }

  /** A new session with every flag off. */
  public static synchronized SparkSession flagsOff() {
    if (root == null) {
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

  public static SparkSession with(SparkSession session, Map<String, String> settings) {
    settings.forEach(session.conf()::set);
    return session;
  }
}
