package dev.sash.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.junit.jupiter.api.DynamicTest;
import org.scalatest.Args;
import org.scalatest.Reporter;
import org.scalatest.Suite;
import org.scalatest.Tracker;
import org.scalatest.events.Ordinal;
import org.scalatest.events.TestFailed;
import org.scalatest.events.TestSucceeded;
import scala.Option;

/**
 * Runs one of Spark's ScalaTest suites with Sash on. A suite starts its own SparkContext, so tag
 * the caller {@code own-jvm}.
 */
public final class SparkSuite {
  private static final List<String> PLANS = new CopyOnWriteArrayList<>();

  private SparkSuite() {}

  /** Hears every plan that the suite runs. */
  public static final class PlanListener extends SparkListener {
    @Override
    public void onOtherEvent(SparkListenerEvent event) {
      if (event instanceof SparkListenerSQLExecutionStart start) {
        PLANS.add(start.physicalPlanDescription());
      } else if (event instanceof SparkListenerSQLAdaptiveExecutionUpdate update) {
        PLANS.add(update.physicalPlanDescription());
      }
    }
  }

  /**
   * One test for each of the suite's, and one that Sash ran.
   *
   * @param evidence text that only a plan with Sash in it holds
   * @param exclusions the tests that cannot pass, each with the reason; they must still fail
   */
  public static Stream<DynamicTest> run(
      Suite suite, String evidence, Map<String, String> exclusions) {
    System.setProperty("spark.driver.host", "127.0.0.1");
    System.setProperty("spark.ui.enabled", "false");
    System.setProperty("spark.testing", "true");
    System.setProperty("spark.sql.extensions", "dev.sash.SashExtensions");
    System.setProperty("spark.extraListeners", PlanListener.class.getName());
    System.setProperty(Sessions.ONE_SWITCH, "true");
    PLANS.clear();

    Map<String, Throwable> outcomes = outcomes(suite);
    assertThat(outcomes).isNotEmpty();
    assertThat(outcomes.keySet()).containsAll(exclusions.keySet());
    List<DynamicTest> tests = new ArrayList<>();
    outcomes.forEach(
        (name, failure) ->
            tests.add(
                DynamicTest.dynamicTest(
                    name,
                    () -> {
                      if (exclusions.containsKey(name)) {
                        assertThat(failure)
                            .as("%s no longer needs its exclusion", name)
                            .isNotNull();
                      } else if (failure != null) {
                        throw new AssertionError(name, failure);
                      }
                    })));
    long withSash = PLANS.stream().filter(plan -> plan.contains(evidence)).count();
    System.out.printf(
        "%s: %d tests, %d plans with %s%n", suite.suiteName(), tests.size(), withSash, evidence);
    tests.add(DynamicTest.dynamicTest(evidence + " ran", () -> assertThat(withSash).isPositive()));
    return tests.stream();
  }

  /** The failure of each test, or null. */
  private static Map<String, Throwable> outcomes(Suite suite) {
    Map<String, Throwable> outcomes = new LinkedHashMap<>();
    Reporter reporter =
        event -> {
          if (event instanceof TestSucceeded test) {
            outcomes.put(test.testName(), null);
          } else if (event instanceof TestFailed test) {
            outcomes.put(
                test.testName(),
                Scala.optional(test.throwable()).orElse(new AssertionError(test.message())));
          }
        };
    Args arguments =
        new Args(
            reporter,
            Args.apply$default$2(),
            Args.apply$default$3(),
            Args.apply$default$4(),
            Option.empty(),
            new Tracker(new Ordinal(0)),
            Args.apply$default$7(),
            false,
            Option.empty(),
            Option.empty());
    suite.run(Option.empty(), arguments).waitUntilCompleted();
    return outcomes;
  }
}
