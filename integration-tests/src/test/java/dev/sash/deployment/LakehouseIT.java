package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Beside the extension of a table format, which has a parser and commands that hold plans. */
class LakehouseIT {
  private static final String SASH = "dev.sash.SashExtensions";

  @ParameterizedTest
  @Tag("iceberg")
  @CsvSource({
    "4.0.5, 4.0_2.13:1.10.1, true",
    "4.0.5, 4.0_2.13:1.10.1, false",
    "4.1.4, 4.1_2.13:1.11.0, true",
    "4.1.4, 4.1_2.13:1.11.0, false",
    Deployment.SPARK_3_5 + ", 3.5_2.12:1.10.1, true",
    Deployment.SPARK_3_5 + ", 3.5_2.12:1.10.1, false"
  })
  void iceberg(String spark, String runtime, boolean sashLast) throws Exception {
    Deployment deployment =
        new Deployment("iceberg-" + spark + "-" + sashLast, Build.suiting(spark));
    Command submit =
        submit(deployment, spark, "org.apache.iceberg:iceberg-spark-runtime-" + runtime)
            .conf("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
            .conf("spark.sql.catalog.lake.type", "hadoop")
            .conf("spark.sql.catalog.lake.warehouse", deployment.folder().resolve("lake"));
    check(
        deployment,
        submit,
        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        sashLast,
        "iceberg");
  }

  @ParameterizedTest
  @Tag("delta")
  @CsvSource({
    "4.0.5, 2.13, 4.0.1, true",
    "4.0.5, 2.13, 4.0.1, false",
    "4.1.4, 4.1_2.13, 4.1.0, true",
    "4.1.4, 4.1_2.13, 4.1.0, false",
    Deployment.SPARK_3_5 + ", 2.12, 3.3.2, true",
    Deployment.SPARK_3_5 + ", 2.12, 3.3.2, false"
  })
  void delta(String spark, String suffix, String version, boolean sashLast) throws Exception {
    Deployment deployment = new Deployment("delta-" + spark + "-" + sashLast, Build.suiting(spark));
    Command submit =
        submit(
                deployment,
                spark,
                "io.delta:delta-spark_" + suffix + ":" + version,
                "io.delta:delta-storage:" + version)
            .conf(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .conf("spark.databricks.delta.snapshotPartitions", 1);
    check(deployment, submit, "io.delta.sql.DeltaSparkSessionExtension", sashLast, "delta");
  }

  private static Command submit(Deployment deployment, String spark, String... artifacts)
      throws IOException, InterruptedException {
    Path jars = Deployment.ROOT.resolve("target/formats").resolve(artifacts[0].replace(':', '-'));
    for (String artifact : artifacts) {
      deployment
          .command(Path.of("mvn"))
          .with(
              "--batch-mode",
              "--quiet",
              "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy")
          .with("-Dartifact=" + artifact, "-DoutputDirectory=" + jars)
          .output();
    }
    return deployment
        .submit(spark)
        .with("--master", "local[2]", "--driver-class-path", jars + "/*");
  }

  private static void check(
      Deployment deployment, Command submit, String extension, boolean sashLast, String format)
      throws IOException, InterruptedException {
    submit.conf("spark.sql.extensions", sashLast ? extension + "," + SASH : SASH + "," + extension);
    assertThat(deployment.application(submit, Lakehouse.class).with(format).output())
        .contains("Checked " + format);
  }
}
