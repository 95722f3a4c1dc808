package dev.sash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import dev.sash.testing.Sessions;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SashExplainTest {
  private static final String PROVIDERS = "spark.sql.extendedExplainProviders";
  private static final String FRAME =
      "SELECT min(id) OVER (ORDER BY id ROWS 2 PRECEDING) FROM range(5)";
  private static final String TIME =
      "SELECT count(*) FROM range(5) GROUP BY window(timestamp_seconds(id), '2 seconds', '1 second')";

  @Test
  void noFallbacksMeansThatSashHasTheWindows() {
    assertThat(explain(Sessions.flagsOn(), FRAME)).contains("No fallbacks.");
    assertThat(explain(Sessions.flagsOff(), FRAME))
        .contains("Every flag is off", "spark.sash.enabled=true")
        .doesNotContain("No fallbacks");
  }

  @Test
  void namesAFlagThatIsOffOnlyWhereSparkKeepsAWindow() {
    String flag = "spark.sash.timeWindow.enabled";
    SparkSession spark = Sessions.with(Sessions.flagsOn(), Map.of(flag, "false"));
    assertThat(explain(spark, TIME)).contains(flag).doesNotContain("No fallbacks");
    assertThat(explain(spark, FRAME)).contains("No fallbacks.");
  }

  @Test
  void saysThatSashIsNotLoaded() {
    SparkSession stock =
        new org.apache.spark.sql.classic.SparkSession(
            Sessions.flagsOff().sparkContext(),
            scala.Option.empty(),
            scala.Option.empty(),
            new SparkSessionExtensions(),
            Scala.map(Map.of(Sessions.ONE_SWITCH, "true")),
            Scala.map(Map.<String, String>of()));
    assertThat(explain(stock, FRAME)).contains("Sash is not loaded").doesNotContain("No fallbacks");
  }

  @Test
  void theSettingAddsTheProviderAndTakesItBack() {
    SparkSession spark = Sessions.flagsOn();
    spark.conf().unset(PROVIDERS);
    assertThat(explain(spark, FRAME)).doesNotContain("(Sash)");
    spark.sql("SET spark.sash.explain.enabled = true");
    assertThat(explain(spark, FRAME)).containsOnlyOnce("(Sash)");
    spark.sql("SET spark.sash.explain.enabled = false");
    assertThat(explain(spark, FRAME)).doesNotContain("(Sash)");

    SparkSession named = Sessions.flagsOn();
    for (boolean enabled : List.of(true, false)) {
      named.conf().set("spark.sash.explain.enabled", enabled);
      assertThat(explain(named, FRAME)).containsOnlyOnce("(Sash)");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "spark.sash.enable, spark.sash.enabled",
    "spark.sql.sash.enabled, spark.sash.enabled",
    "spark.sash.timewindow.enabled, spark.sash.timeWindow.enabled",
    "spark.sql.window.monotonicDequeue.enabled, spark.sql.window.monotonicDeque.enabled"
  })
  void aMisspeltKeyIsNamedOnceWithTheNearestAndBreaksNothing(String key, String nearest) {
    String warning = key + " is no setting of Sash's, and has no effect. Did you mean " + nearest;
    SparkSession spark = Sessions.flagsOn();
    assertThat(logOf(() -> spark.sql("SET " + key + " = true"))).containsOnlyOnce(warning);
    assertThat(logOf(() -> assertThat(spark.sql(FRAME).count()).isEqualTo(5))).isEmpty();
    assertThat(explain(spark, FRAME)).containsOnlyOnce(warning);

    SparkSession configured = Sessions.with(Sessions.flagsOn(), Map.of(key, "true"));
    assertThat(logOf(() -> configured.sql(FRAME))).containsOnlyOnce(warning);
  }

  private static String explain(SparkSession spark, String sql) {
    return spark.sql("EXPLAIN " + sql).first().getString(0);
  }

  private static String logOf(Runnable work) {
    StringWriter log = new StringWriter();
    Appender appender = WriterAppender.newBuilder().setName("test").setTarget(log).build();
    appender.start();
    Logger logger = (Logger) LogManager.getLogger(SashExtensions.class);
    logger.addAppender(appender);
    logger.setLevel(Level.WARN);
    try {
      work.run();
    } finally {
      logger.removeAppender(appender);
    }
    return log.toString();
  }
}
