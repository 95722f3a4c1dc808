package dev.sash.explain;

import dev.sash.catalyst.shim.major.Jar;
import java.util.Optional;
import org.apache.spark.package$;
import org.slf4j.LoggerFactory;
import scala.util.Properties;

/** Keeps Sash out of a Spark whose internals it does not know. It must link on any Spark. */
public final class Compatibility {
  private Compatibility() {}

  /** Logs the reason if Sash cannot run here. */
  public static boolean check() {
    Optional<String> problem = problem();
    problem.ifPresent(LoggerFactory.getLogger("dev.sash.SashExtensions")::warn);
    return problem.isEmpty();
  }

  static Optional<String> problem() {
    return problem(
        Jar.ARTIFACT, package$.MODULE$.SPARK_VERSION(), Properties.versionNumberString());
  }

  static Optional<String> problem(String artifact, String sparkVersion, String scalaVersion) {
    String needed = null;
    if (sparkVersion.matches("4\\.[0-3]\\..*") && scalaVersion.startsWith("2.13.")) {
      needed = "sash-spark_2.13";
    } else if (sparkVersion.startsWith("3.5.") && scalaVersion.startsWith("2.12.")) {
      needed = "sash-spark-3.5_2.12";
    }
    if (artifact.equals(needed)) {
      return Optional.empty();
    }
    String cure =
        needed == null
            ? "Use Spark 4.0 to 4.3 with Scala 2.13, or 3.5 with Scala 2.12, or remove"
                + " dev.sash.SashExtensions from spark.sql.extensions."
            : "Use the jar %s in place of %s.".formatted(needed, artifact);
    return Optional.of(
        "Sash is off: this jar does not suit Spark %s with Scala %s. Queries run as they would without it. %s"
            .formatted(sparkVersion, scalaVersion, cure));
  }
}
