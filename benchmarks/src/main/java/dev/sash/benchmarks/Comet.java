package dev.sash.benchmarks;

import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Apache DataFusion Comet as a peer, in the JVM that {@code bin/sash-bench-comet} starts. */
final class Comet {
  private static final Engine COMET =
      new Engine(
          "Comet",
          Map.of("spark.comet.enabled", "true", "spark.comet.sparkToColumnar.enabled", "true"));

  private Comet() {}

  /** Empty if Comet is not loaded, or if it leaves the window to Spark. */
  static Optional<Job> job(Bench bench, Workload workload) {
    if (!bench.options().wants(workload, COMET.name())
        || !new SparkConf().get("spark.plugins", "").contains("CometPlugin")) {
      return Optional.empty();
    }
    // Comet turns itself off with no more than a warning.
    SparkSession spark = bench.inputs().session(COMET.withStaticPlan(), workload);
    if (Checks.plan(spark.sql(workload.sql())).contains("CometWindow")) {
      return Optional.of(bench.job(workload, COMET));
    }
    bench.report().note("Comet leaves the window of " + workload.name() + " to Spark.");
    return Optional.empty();
  }
}
