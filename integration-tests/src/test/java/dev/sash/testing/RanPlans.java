package dev.sash.testing;

import dev.sash.catalyst.Scala;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.SparkContext$;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/** Hears every plan that runs, for tests that do not hold the query themselves. */
public final class RanPlans extends SparkListener {
  /** The last plan of each execution, less those that failed. */
  private static final Map<Long, SparkPlanInfo> PLANS = new ConcurrentHashMap<>();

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

  static void forget() {
    PLANS.clear();
  }

  /** The operators that have run since the last call, as EXPLAIN shows them. */
  public static List<String> takeOperators() {
    try {
      SparkContext$.MODULE$.getActive().get().listenerBus().waitUntilEmpty();
    } catch (TimeoutException failure) {
      throw new AssertionError(failure);
    }
    List<String> operators = PLANS.values().stream().flatMap(RanPlans::operators).toList();
    forget();
    return operators;
  }

  private static Stream<String> operators(SparkPlanInfo plan) {
    return Stream.concat(
        Stream.of(plan.simpleString()),
        Scala.list(plan.children()).stream().flatMap(RanPlans::operators));
  }
}
