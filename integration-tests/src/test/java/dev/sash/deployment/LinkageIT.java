package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The jar uses Spark's internals, and must find them in each version even where no test goes. */
class LinkageIT {
  @ParameterizedTest
  @Tag("linkage")
  @ValueSource(strings = {"3.5.0_2.12", Deployment.SPARK_3_5, "4.0.5", "4.1.4", "4.2.0", "4.3.0"})
  void everyReferenceResolves(String spark) throws Exception {
    assertThat(problems(spark, Build.suiting(spark)))
        .allMatch(problem -> isNeverReached(spark, problem));
  }

  @Test
  @Tag("unsupported")
  void findsWhatSpark3Lacks() throws Exception {
    assertThat(problems(Deployment.SPARK_3_5, Build.SPARK_4))
        .anyMatch(problem -> problem.contains(" cannot use org/apache/"));
  }

  private static boolean isNeverReached(String spark, String problem) {
    if (spark.startsWith("3.5.")) {
      // Only the trait's verboseStringWithOperatorId calls this, and QueryPlan's hides that from
      // Java.
      return problem.endsWith("UnaryExecNode$$super$formattedNodeName()");
    }
    // Spark 4.0 has no checksums of rows, and never calls the parser's method for parameters.
    return spark.startsWith("4.0.")
        && (problem.endsWith("parser/ParameterContext") || problem.contains("RowBasedChecksum"));
  }

  private static List<String> problems(String spark, Build build) throws Exception {
    File sparkJars = new Deployment("linkage-" + spark).sparkHome(spark).resolve("jars").toFile();
    List<File> jars = new ArrayList<>(List.of(sparkJars.listFiles()));
    jars.add(build.jar.toFile());
    URL[] classPath = FileUtils.toURLs(jars.toArray(File[]::new));

    try (URLClassLoader loader =
            new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader());
        ZipFile plugin = new ZipFile(build.jar.toFile())) {
      List<String> classes =
          plugin.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.endsWith(".class"))
              .map(name -> name.substring(0, name.lastIndexOf('.')))
              .toList();
      assertThat(classes).contains("dev/sash/SashExtensions");

      Linker linker = new Linker(loader);
      List<String> problems = new ArrayList<>();
      for (String name : classes) {
        try {
          problems.addAll(linker.problems(name));
        } catch (LinkageError failure) {
          problems.add(name + ": " + failure);
        }
      }
      return problems;
    }
  }
}
