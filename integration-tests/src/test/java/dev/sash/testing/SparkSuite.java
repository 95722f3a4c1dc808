package dev.sash.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkContext$;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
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
  /** The last plan of each execution since the previous test, less those that failed. */
  private static final Map<Long, SparkPlanInfo> PLANS = new ConcurrentHashMap<>();

  private SparkSuite() {}

  /**
   * A test that cannot pass with Sash.
   *
   * @param failure text of the message with which it must still fail
   */
  public record Exclusion(String reason, String failure) {}

  /** {@code failure} is null for a test that passed. */
  private record Outcome(Throwable failure, List<String> operators) {}

  /** Hears every plan that the suite runs. */
  public static final class PlanListener extends SparkListener {
    @Override
    public void onOtherEvent(SparkListenerEvent event) {
      if (event instanceof SparkListenerSQLExecutionStart start) {
        PLANS.put(start.executionId(), start.sparkPlanInfo());
      } else if (event instanceof SparkListenerSQLAdaptiveExecutionUpdate update) {
        PLANS.put(update.executionId(), update.sparkPlanInfo());
      } else if (event instanceof SparkListenerSQLExecutionEnd end
          && end.errorMessage().exists(message -> !message.isEmpty())) {
        PLANS.remove(end.executionId());
      }
    }
  }

  /**
   * One test for each of the suite's, which also fails if Spark did any of the work.
   *
   * @param sashs finds an operator of Sash's, which at least half of the tests must run
   * @param sparks finds an operator of Spark's that Sash should have replaced
   */
  public static Stream<DynamicTest> run(
      Suite suite, Pattern sashs, Pattern sparks, Map<String, Exclusion> exclusions) {
    System.setProperty("spark.driver.host", "127.0.0.1");
    System.setProperty("spark.ui.enabled", "false");
    System.setProperty("spark.testing", "true");
    System.setProperty("spark.sql.extensions", "dev.sash.SashExtensions");
    System.setProperty("spark.extraListeners", PlanListener.class.getName());
    System.setProperty(Sessions.ONE_SWITCH, "true");
    PLANS.clear();

    Map<String, Outcome> outcomes = outcomes(suite);
    assertThat(outcomes).isNotEmpty();
    assertThat(outcomes.keySet()).containsAll(exclusions.keySet());
    List<DynamicTest> tests = new ArrayList<>();
    outcomes.forEach(
        (name, outcome) ->
            tests.add(
                DynamicTest.dynamicTest(name, () -> check(outcome, sparks, exclusions.get(name)))));
    long withSash =
        outcomes.values().stream()
            .filter(outcome -> outcome.operators().stream().anyMatch(sashs.asPredicate()))
            .count();
    tests.add(
        DynamicTest.dynamicTest(
            "Sash ran", () -> assertThat(withSash).isGreaterThanOrEqualTo(outcomes.size() / 2)));
    return tests.stream();
  }

  private static void check(Outcome outcome, Pattern sparks, Exclusion exclusion) {
    if (exclusion != null) {
      assertThat(outcome.failure())
          .as(exclusion.reason())
          .hasMessageContaining(exclusion.failure());
    } else if (outcome.failure() != null) {
      throw new AssertionError(outcome.failure());
    }
    assertThat(outcome.operators()).noneMatch(sparks.asPredicate());
  }

  /** The operators that have run since the last call, as EXPLAIN shows them. */
  private static List<String> takeOperators() {
    try {
      SparkContext$.MODULE$.getActive().get().listenerBus().waitUntilEmpty();
    } catch (TimeoutException failure) {
      throw new AssertionError(failure);
    }
    List<String> operators = PLANS.values().stream().flatMap(SparkSuite::operators).toList();
    PLANS.clear();
    return operators;
  }

  private static Stream<String> operators(SparkPlanInfo plan) {
    return Stream.concat(
        Stream.of(plan.simpleString()),
        Scala.list(plan.children()).stream().flatMap(SparkSuite::operators));
  }

  /** ScalaTest reports a test on the thread that ran it, before it starts the next. */
  private static Map<String, Outcome> outcomes(Suite suite) {
    Map<String, Outcome> outcomes = new LinkedHashMap<>();
    Reporter reporter =
        event -> {
          if (event instanceof TestSucceeded test) {
            outcomes.put(test.testName(), new Outcome(null, takeOperators()));
          } else if (event instanceof TestFailed test) {
            Throwable failure =
                Scala.optional(test.throwable()).orElse(new AssertionError(test.message()));
            outcomes.put(test.testName(), new Outcome(failure, takeOperators()));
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
