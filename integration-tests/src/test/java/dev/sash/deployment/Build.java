package dev.sash.deployment;

import java.nio.file.Path;

/** One of the two jars, and the tests that were compiled for it. */
enum Build {
  SPARK_4("spark-plugin", "sash-spark_2.13", "integration-tests"),
  SPARK_3_5("spark-3.5", "sash-spark-3.5_2.12", "spark-3.5");

  final Path jar;
  final Path testClasses;

  Build(String module, String artifact, String testModule) {

    this.jar =
        Deployment.ROOT.resolve(module + "/target/" + artifact + "-" + Deployment.VERSION + ".jar");
    this.testClasses = Deployment.ROOT.resolve(testModule + "/target/test-classes");
  }

  static Build suiting(String sparkVersion) {
    return sparkVersion.startsWith("3.5.") ? SPARK_3_5 : SPARK_4;
  }
}
