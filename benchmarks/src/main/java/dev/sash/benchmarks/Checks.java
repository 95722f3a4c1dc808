package dev.sash.benchmarks;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;

/** That every engine gives a workload the same answer, and that the named engine did the work. */
final class Checks {
  /** A job that must not be timed. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Failure(String message) {
      super(message);
    }
  }

  private static final Pattern SASH = Pattern.compile("\\b(Sash[A-Z]|sash_)");
  private static final Pattern OPERATOR = Pattern.compile("(?m)^[ :+*()\\d-]*(\\w+)");

  private final Map<String, Map<String, Digest>> digests = new LinkedHashMap<>();

  void answer(Workload workload, String engine, Digest digest) {
    Map<String, Digest> known = digests.computeIfAbsent(workload.name(), name -> new HashMap<>());
    known.forEach(
        (other, expected) -> {
          if (!digest.matches(expected)) {
            throw new Failure("it gave %s, and %s gave %s".formatted(digest, other, expected));
          }
        });
    known.put(engine, digest);
  }

  /** The workloads to which Sash alone gave an answer. */
  List<String> unconfirmed() {
    return digests.entrySet().stream()
        .filter(answers -> answers.getValue().keySet().equals(Set.of(Engine.SASH.name())))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The final plan of a query that has run. */
  static String plan(Dataset<Row> query) {
    SparkPlan plan = query.queryExecution().executedPlan();
    return (plan instanceof AdaptiveSparkPlanExec adaptive ? adaptive.executedPlan() : plan)
        .toString();
  }

  /**
   * With Sash, no window is left to Spark's operator. Without it, nothing of Sash's is in the plan.
   *
   * @param evidence text that Sash's plan must hold too
   */
  static void plan(String plan, Engine engine, String evidence) {
    List<String> operators =
        OPERATOR.matcher(plan).results().map(name -> name.group(1)).distinct().toList();
    boolean right =
        engine.isSash()
            ? !operators.contains("Window") && plan.contains(evidence)
            : !SASH.matcher(plan).find();
    if (!right) {
      throw new Failure("it has the wrong plan, of " + operators);
    }
  }
}
