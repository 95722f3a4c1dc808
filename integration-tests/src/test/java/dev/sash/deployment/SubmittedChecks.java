package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.CaseFile;
import dev.sash.testing.Sessions;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * An application that runs tests on the cluster that it was submitted to. An argument is a case
 * file, a test class or {@code class#method}.
 */
public final class SubmittedChecks {
  private static final List<String> CASE_FILES = new ArrayList<>();

  private SubmittedChecks() {}

  public static void main(String[] arguments) {
    // Sessions joins this session. Isolation is Spark's default, and gives class loaders to each.
    String master = new SparkConf().get("spark.master");
    SparkSession.Builder builder =
        Sessions.builder().master(master).config("spark.sql.artifact.isolation.enabled", true);
    // The submitted properties turn the flags on, and a differential test needs Spark's answer too.
    SparkSession spark = builder.config(Sessions.ONE_SWITCH, false).getOrCreate();
    assertThat(ClassLoader.getSystemResource("dev/sash/SashExtensions.class")).isNull();
    assertThat(Sessions.flagsOn().sparkContext().master()).isEqualTo(master);
    System.out.printf(
        "Sash %s on Spark %s, Java %d, %s%n",
        spark.sql("SELECT sash_version()").first().getString(0),
        spark.version(),
        Runtime.version().feature(),
        spark.sparkContext().env().serializer().getClass().getSimpleName());

    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request()
            .configurationParameter("jqwik.database", "")
            .configurationParameter("jqwik.reporting.onlyfailures", "true")
            .selectors(DiscoverySelectors.selectClass(Cases.class));
    for (String argument : arguments) {
      if (argument.endsWith(".sql")) {
        CASE_FILES.add(argument);
      } else if (argument.contains("#")) {
        request.selectors(DiscoverySelectors.selectMethod(argument));
      } else {
        request.selectors(DiscoverySelectors.selectClass(argument));
      }
    }
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create().execute(request.build(), listener);
    spark.stop();

    TestExecutionSummary summary = listener.getSummary();
    summary.printFailuresTo(new PrintWriter(System.out, true), 20);
    System.out.printf(
        "%d tests passed, %d failed%n",
        summary.getTestsSucceededCount(), summary.getTotalFailureCount());
    System.exit(summary.getTestsSucceededCount() > 0 && summary.getFailures().isEmpty() ? 0 : 1);
  }

  static class Cases {
    @TestFactory
    Stream<DynamicTest> cases() {
      return CASE_FILES.stream().flatMap(CaseFile::tests);
    }
  }
}
