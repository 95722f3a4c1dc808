package dev.sash;

import java.util.Optional;
import org.apache.spark.package$;
import org.slf4j.LoggerFactory;
import scala.util.Properties;

/** Keeps Sash out of a Spark whose internals it does not know. It must link on any Spark. */
final class Compatibility {
  private Compatibility() {}

  /** Logs the reason if Sash cannot run here. */
  static boolean check() {
    Optional<String> problem = problem();
    problem.ifPresent(LoggerFactory.getLogger(SashExtensions.class)::warn);
    return problem.isEmpty();
  }

  static Optional<String> problem() {
    return problem(package$.MODULE$.SPARK_VERSION(), Properties.versionNumberString());
  }

  static Optional<String> problem(String sparkVersion, String scalaVersion) {
    if (sparkVersion.matches("4\\.[0-3]\\..*") && scalaVersion.startsWith("2.13.")) {
      return Optional.empty();
    }
    return Optional.of(
        ("Sash is off: it needs Spark 4.0 to 4.3 with Scala 2.13, and this is Spark %s with Scala"
                + " %s. Queries run as they would without it. Use a supported Spark, or remove"
                + " dev.sash.SashExtensions from spark.sql.extensions.")
            .formatted(sparkVersion, scalaVersion));
  }
}
