package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jar from a Maven repository, and the jar on a Spark that it does not support. */
class LoadingIT {
  private static final String POM = "target/installed-pom.xml";

  @Test
  @Tag("packages")
  void loadsThroughPackages() throws Exception {
    Deployment deployment = new Deployment("packages");
    Path repository = deployment.folder().resolve("repository");
    install(repository, "sash-parent", Deployment.ROOT.resolve(POM), "pom");
    install(repository, "sash-spark_2.13", Deployment.ROOT.resolve("spark-plugin/" + POM), "pom");
    install(repository, "sash-spark_2.13", Build.SPARK_4.jar, "jar");
    // The second repository stands in for Maven Central, for the BOM that the parent imports.
    Path settings =
        Files.writeString(
            deployment.folder().resolve("ivysettings.xml"),
            """
            <ivysettings>
              <settings defaultResolver="local"/>
              <resolvers>
                <chain name="local" returnFirst="true">
                  <ibiblio name="scratch" m2compatible="true" root="%s"/>
                  <ibiblio name="cache" m2compatible="true" root="%s"/>
                </chain>
              </resolvers>
            </ivysettings>"""
                .formatted(
                    repository.toUri(), Path.of(System.getProperty("sash.mavenCache")).toUri()));

    Path ivy = deployment.folder().resolve("ivy");
    Command submit =
        deployment
            .submit(Deployment.BUILD_SPARK)
            .with("--master", Deployment.CLUSTER)
            .with("--packages", "dev.sash:sash-spark_2.13:" + Deployment.VERSION)
            .conf("spark.jars.ivySettings", settings)
            .conf("spark.jars.ivy", ivy);
    assertThat(
            deployment
                .applicationWithoutPlugin(submit, SubmittedChecks.class)
                .with("cluster.sql")
                .output())
        .contains("Sash " + Deployment.VERSION);
    assertThat(ivy.resolve("jars").toFile().list())
        .containsExactly("dev.sash_sash-spark_2.13-" + Deployment.VERSION + ".jar");
  }

  @ParameterizedTest
  @Tag("unsupported")
  @CsvSource({
    "SPARK_4, 3.5.6, Use Spark 4.0 to 4.3",
    "SPARK_4, " + Deployment.SPARK_3_5 + ", Use the jar sash-spark-3.5_2.12",
    "SPARK_3_5, 4.2.0, Use the jar sash-spark_2.13"
  })
  void saysOnceThatItIsOffAndChangesNothing(Build build, String spark, String cure)
      throws Exception {
    Deployment deployment = new Deployment("unsupported-" + spark);
    Command submit = deployment.submit(spark).with("--master", "local[1]");
    assertThat(deployment.application(submit, SlidingMinimum.class, build.jar).output())
        .containsOnlyOnce("Sash is off")
        .contains(
            "Spark " + spark.split("_")[0], cure, "Window [min(", "[[0], [0], [0], [1], [2], [3]]")
        .contains("has sash_version: false")
        .doesNotContain("SashWindow", "Exception in");
  }

  @Test
  @Tag("smoke")
  void theShippedPropertiesHarmNoJobThatLacksTheJar() throws Exception {
    Deployment deployment = new Deployment("no-jar");
    Command submit = deployment.submit(Deployment.BUILD_SPARK).with("--master", "local[1]");
    assertThat(deployment.applicationWithoutPlugin(submit, SlidingMinimum.class).output())
        .contains("Window [min(", "[[0], [0], [0], [1], [2], [3]]", "has sash_version: false")
        .doesNotContain("SashWindow");
  }

  private static void install(Path repository, String artifact, Path file, String extension)
      throws IOException {
    Path folder = repository.resolve(Path.of("dev", "sash", artifact, Deployment.VERSION));
    Files.createDirectories(folder);
    Files.copy(file, folder.resolve(artifact + "-" + Deployment.VERSION + "." + extension));
  }

  /** A query that Sash would take, written with only what Spark 3 has too. */
  public static final class SlidingMinimum {
    public static void main(String[] arguments) {
      SparkSession spark = SparkSession.builder().getOrCreate();
      String query = "SELECT min(id) OVER (ORDER BY id ROWS 2 PRECEDING) x FROM range(6)";
      spark.conf().set("spark.sql.adaptive.enabled", false);
      System.out.println(spark.sql("EXPLAIN " + query).collectAsList());
      System.out.println(spark.sql(query).collectAsList());
      System.out.println("has sash_version: " + spark.catalog().functionExists("sash_version"));
      spark.stop();
    }
  }
}
