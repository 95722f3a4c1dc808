package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A scratch folder, and the commands that put the packaged jar to work in it as a user would. */
final class Deployment {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final String VERSION = System.getProperty("sash.version");
  static final String BUILD_SPARK = System.getProperty("sash.sparkVersion");

  /** A version may end with that of Scala, where that is not 2.13. */
  static final String SPARK_3_5 = "3.5.9_2.12";

  /** Two executors of one core and 1 GB, each a JVM of its own. */
  static final String CLUSTER = "local-cluster[2,1,1024]";

  private static final String SHORT_LIVED_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xss4m";

  private final Path folder;
  private final Build build;

  Deployment(String name) throws IOException {
    this(name, Build.SPARK_4);
  }

  /** The folder is kept until the next run, for its logs. */
  Deployment(String name, Build build) throws IOException {
    this.build = build;
    folder = ROOT.resolve("integration-tests/target/deployment").resolve(name);
    FileUtils.deleteDirectory(folder.toFile());
    Files.createDirectories(folder);
  }

  Path folder() {
    return folder;
  }

  Command command(Path program) {
    return new Command(folder, program);
  }

  /** A Spark home made of Maven's jars. */
  Path sparkHome(String sparkVersion) throws IOException, InterruptedException {
    command(ROOT.resolve("bin/spark-home")).with((Object[]) sparkVersion.split("_")).output();
    return ROOT.resolve("target/spark-" + sparkVersion);
  }

  Command submit(String sparkVersion) throws IOException, InterruptedException {
    return launcher(sparkHome(sparkVersion).resolve("bin/spark-submit"));
  }

  /** One of Spark's launch scripts, with Sash's settings but not yet its jar. */
  Command launcher(Path script) {
    String options =
        "%s \"-Dlog4j2.configurationFile=%s\""
            .formatted(SHORT_LIVED_JVM, ROOT.resolve("conf/log4j2.properties"));
    return command(script)
        .with("--properties-file", ROOT.resolve("conf/sash.properties"))
        .with("--driver-java-options", options)
        .conf("spark.executor.extraJavaOptions", options)
        .conf("spark.driver.host", "127.0.0.1")
        .conf("spark.ui.enabled", false)
        .conf("spark.ui.showConsoleProgress", false)
        .conf("spark.local.dir", folder)
        .conf("spark.unsafe.exceptionOnMemoryLeak", true)
        .conf("spark.sql.codegen.fallback", false)
        .conf("spark.sql.session.timeZone", "UTC")
        .conf("spark.sql.shuffle.partitions", 2);
  }

  /** Makes the command run a class of these tests as its application, with Sash in --jars. */
  Command application(Command submit, Class<?> main) {
    return application(submit, main, build.jar);
  }

  /** The same with another jar in place of the one that suits these tests. */
  Command application(Command submit, Class<?> main, Path plugin) {
    return applicationWith(submit, main, plugin + ",");
  }

  /** The same for a command that gets Sash in another way. */
  Command applicationWithoutPlugin(Command submit, Class<?> main) {
    return applicationWith(submit, main, "");
  }

  private Command applicationWith(Command submit, Class<?> main, String plugin) {
    Path jar = folder.resolve("application.jar");
    String classes = build.testClasses.toString();
    int status =
        ToolProvider.findFirst("jar")
            .orElseThrow()
            .run(System.out, System.err, "cf", jar.toString(), "-C", classes, ".");
    assertThat(status).isZero();
    return submit.with("--jars", plugin + testLibraries(), "--class", main.getName(), jar);
  }

  private static String testLibraries() {
    Stream<String> classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator));
    return classPath
        .filter(jar -> jar.matches(".*/(junit|opentest4j|apiguardian|assertj|jqwik)[^/]*\\.jar"))
        .collect(Collectors.joining(","));
  }
}
