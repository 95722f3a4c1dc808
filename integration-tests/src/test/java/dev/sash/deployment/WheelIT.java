package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Python package, built and installed as a user would, under its own tests. */
class WheelIT {
  private static final Path TESTS = Deployment.ROOT.resolve("python/tests");

  @Test
  @Tag("python")
  void passesItsTestsOfFunctions() throws Exception {
    pytest(new Deployment("wheel"), Conda.SPARK_4, "test_functions.py", "test_joins.py").output();
  }

  @Test
  @Tag("pyspark")
  void configuresEveryKindOfSession() throws Exception {
    pytest(new Deployment("wheel-sessions"), Conda.SPARK_4, "test_configure.py").output();
  }

  @Test
  @Tag("pyspark")
  void passesItsTestsOnSpark35() throws Exception {
    pytest(new Deployment("wheel-3.5"), Conda.SPARK_3_5, "").output();
  }

  @Test
  @Tag("pyspark")
  void installsFromAGitUrl() throws Exception {
    Deployment deployment = new Deployment("wheel-git");
    install(deployment, Conda.SPARK_4, "git+" + Deployment.ROOT.toUri()).output();
    assertThat(
            python(deployment, Conda.SPARK_4)
                .with(Deployment.ROOT.resolve("examples/features.py"))
                .output())
        .contains("[Sash]");
  }

  @Test
  @Tag("pyspark")
  void runsTheManualsStream() throws Exception {
    Deployment deployment = new Deployment("wheel-stream");
    installBuiltJars(deployment, Conda.SPARK_4);
    String output =
        python(deployment, Conda.SPARK_4)
            .with(Deployment.ROOT.resolve("examples/stream.py"))
            .output();
    assertThat(StringUtils.substringAfter(output, "On a stream").replace(" ", ""))
        .contains("|4|4|1|", "|60|64|2|", "|30|90|1|")
        .doesNotContain("|b|");
  }

  static Command pytest(Deployment deployment, Conda conda, String... files)
      throws IOException, InterruptedException {
    installBuiltJars(deployment, conda);
    return python(deployment, conda)
        .with("-m", "pytest", "-q", "-p", "no:cacheprovider")
        .with(Stream.of(files).map(TESTS::resolve).toArray());
  }

  private static void installBuiltJars(Deployment deployment, Conda conda)
      throws IOException, InterruptedException {
    install(deployment, conda, Deployment.ROOT.resolve("python").toString())
        .environment("SASH_JARS_BUILT", "yes")
        .output();
  }

  private static Command install(Deployment deployment, Conda conda, String source) {
    return deployment
        .command(conda.program("python"))
        .with(
            "-m",
            "pip",
            "install",
            "--no-index",
            "--no-build-isolation",
            "--target",
            "site",
            source);
  }

  private static Command python(Deployment deployment, Conda conda) {
    return deployment
        .command(conda.program("python"))
        .environment("PYSPARK_PYTHON", conda.program("python"))
        .environment("PYTHONPATH", deployment.folder().resolve("site"));
  }
}
