package dev.sash.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

  private SparkSuite() {}

  /**
   * A test that cannot pass with Sash.
   *
   * @param failure text of the message with which it must still fail
   */
  public record Exclusion(String reason, String failure) {}

  /** {@code failure} is null for a test that passed. */
  private record Outcome(Throwable failure, List<String> operators) {}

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
    System.setProperty("spark.extraListeners", RanPlans.class.getName());
    System.setProperty(Sessions.ONE_SWITCH, "true");
    RanPlans.forget();

    Map<String, Outcome> outcomes = outcomes(suite);
    assertThat(outcomes).isNotEmpty();
    // The exclusions are named as in the Spark that Sash is built with.
    if (SparkVersion.isAtLeast("4.2")) {
      assertThat(outcomes.keySet()).containsAll(exclusions.keySet());
    }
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

  /** ScalaTest reports a test on the thread that ran it, before it starts the next. */
  private static Map<String, Outcome> outcomes(Suite suite) {
    Map<String, Outcome> outcomes = new LinkedHashMap<>();
    Reporter reporter =
        event -> {
          if (event instanceof TestSucceeded test) {
            outcomes.put(test.testName(), new Outcome(null, RanPlans.takeOperators()));
          } else if (event instanceof TestFailed test) {
            Throwable failure =
                Scala.optional(test.throwable()).orElse(new AssertionError(test.message()));
            outcomes.put(test.testName(), new Outcome(failure, RanPlans.takeOperators()));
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
