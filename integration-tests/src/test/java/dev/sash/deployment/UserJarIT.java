package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The function of the manual's tutorial, compiled from that page into a jar of its own. */
@Tag("smoke")
class UserJarIT {
  private static final Path PAGE = Deployment.ROOT.resolve("docs/window-functions.md");
  private static final String APPLICATION = "com.example.VisitsApplication";
  private static final String CATALOG = "spark.sql.catalogImplementation";
  private static final String QUERY =
      """
          SELECT kept_ended_by, count(*) FROM VALUES (1, 'view'), (2, 'logout'), (1, 'view') t(k, action)
          GROUP BY k, kept(action, '1 minute', event_time => now()) ORDER BY 1""";
  private static final String VISITS = "[[logout,1], [timeout,2]]";

  @Test
  void itsUnitTestPassesWithoutSpark() throws Exception {
    Path jar = compile(new Deployment("user-test"), "Visits", "VisitsTest");
    List<URL> classPath = new ArrayList<>();
    classPath.add(jar.toUri().toURL());
    classPath.add(Build.SPARK_4.jar.toUri().toURL());
    for (Class<?> library : List.of(Assertions.class, org.opentest4j.AssertionFailedError.class)) {
      classPath.add(library.getProtectionDomain().getCodeSource().getLocation());
    }
    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThat(loader.getResource("scala/Option.class")).isNull();
      Class<?> test = loader.loadClass("com.example.VisitsTest");
      test.getMethod("anIdleVisitTimesOut").invoke(test.getConstructor().newInstance());
    }
  }

  @Test
  void executorsFindItThroughJars() throws Exception {
    Deployment deployment = new Deployment("user-jars");
    String output =
        onCluster(deployment)
            .with("--jars", Build.SPARK_4.jar + "," + compile(deployment, "Visits"))
            .with("--class", APPLICATION, compile(deployment, "VisitsApplication"))
            .output();

    assertThat(output.lines()).containsAll(visits());
  }

  @Test
  void executorsFindItThroughAddJar() throws Exception {
    Deployment deployment = new Deployment("user-add-jar");
    Path jar = compile(deployment, "Visits", "VisitsApplication");
    String output = deployment.application(onCluster(deployment), AddsJar.class).with(jar).output();

    assertThat(output.lines()).containsAll(visits()).contains(VISITS);
  }

  @Test
  void executorsFindItThroughUsingJarInALaterApplication() throws Exception {
    Deployment deployment = new Deployment("user-using-jar");
    Path jar = compile(deployment, "Visits");
    Command first = deployment.submit(Deployment.BUILD_SPARK).with("--master", "local[1]");
    assertThat(
            deployment.application(first.conf(CATALOG, "hive"), UsesJar.class).with(jar).output())
        .contains(VISITS);
    assertThat(
            deployment
                .application(onCluster(deployment).conf(CATALOG, "hive"), UsesJar.class)
                .output())
        .contains(VISITS);
  }

  /** Stores the function if it is given a jar, and calls it. */
  public static final class UsesJar {
    public static void main(String[] arguments) {
      SparkSession spark = SparkSession.builder().getOrCreate();
      for (String jar : arguments) {
        spark.sql(
            "CREATE WINDOW FUNCTION kept AS 'com.example.Visits' USING JAR '%s'".formatted(jar));
      }
      System.out.println(spark.sql(QUERY).collectAsList());
    }
  }

  /** Adds the jar, then runs a batch query and the tutorial's stream. */
  public static final class AddsJar {
    public static void main(String[] arguments) throws Exception {
      SparkSession spark = SparkSession.builder().getOrCreate();
      String create = "CREATE WINDOW FUNCTION kept AS 'com.example.Visits'";
      assertThatThrownBy(() -> spark.sql(create)).hasMessageContaining("--jars or ADD JAR");

      // Spark changes the class loader of only the thread that adds a jar.
      CompletableFuture.runAsync(
              () -> spark.sql("ADD JAR " + arguments[0]), task -> new Thread(task).start())
          .join();
      spark.sql(create);

      System.out.println(spark.sql(QUERY).collectAsList());

      Class.forName(APPLICATION, true, spark.sharedState().jarClassLoader())
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments);
    }
  }

  private static Command onCluster(Deployment deployment) throws IOException, InterruptedException {
    Path clicks = Files.createDirectory(deployment.folder().resolve("clicks"));
    Files.writeString(clicks.resolve("1.csv"), block("csv", "logout"));
    return deployment.submit(Deployment.BUILD_SPARK).with("--master", Deployment.CLUSTER);
  }

  private static List<String> visits() throws IOException {
    return block("text", "visit_end_time").lines().toList();
  }

  private static Path compile(Deployment deployment, String... classes) throws IOException {
    Path folder = Files.createTempDirectory(deployment.folder(), "build");
    String output = folder.resolve("classes").toString();
    List<String> options =
        new ArrayList<>(
            List.of("-proc:none", "-d", output, "-cp", System.getProperty("java.class.path")));
    for (String name : classes) {
      String source = block("java", "class " + name + " ");
      options.add(Files.writeString(folder.resolve(name + ".java"), source).toString());
    }
    run("javac", options.toArray(String[]::new));
    Path jar = deployment.folder().resolve(classes[0] + ".jar");
    run("jar", "cf", jar.toString(), "-C", output, ".");
    return jar;
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private static String block(String language, String containing) throws IOException {
    return Pattern.compile("(?s)(?<=```" + language + "\n).*?(?=```)")
        .matcher(Files.readString(PAGE))
        .results()
        .map(MatchResult::group)
        .filter(block -> block.contains(containing))
        .findFirst()
        .orElseThrow();
  }
}
