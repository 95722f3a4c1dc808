package dev.sash.testing;

import dev.sash.SashExplain;
import dev.sash.catalyst.plan.PhysicalPlans;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;

/** What a query's physical plan holds. Ask after an action to see the final adaptive plan. */
public final class Plans {
  private Plans() {}

  public static String executed(Dataset<?> query) {
    return query.queryExecution().executedPlan().toString();
  }

  /** The plan as it last stood, without the one that adaptive execution began with. */
  public static String last(Dataset<?> query) {
    SparkPlan plan = query.queryExecution().executedPlan();
    return (plan instanceof AdaptiveSparkPlanExec adaptive ? adaptive.executedPlan() : plan)
        .toString();
  }

  /** EXPLAIN EXTENDED, which ends with Sash's reasons for leaving work to Spark. */
  public static String extended(Dataset<?> query) {
    String text = query.queryExecution().explainString(ExplainMode.fromString("extended"));
    return SparkVersion.isAtLeast("4.0")
        ? text
        : text + new SashExplain().generateExtendedInfo(query.queryExecution().executedPlan());
  }

  /** The operators of this name, from the top down, in query stages and subqueries too. */
  public static List<SparkPlan> named(String name, Dataset<?> query) {
    return named(name, query.queryExecution().executedPlan());
  }

  public static List<SparkPlan> named(String name, SparkPlan plan) {
    return PhysicalPlans.operators(plan).filter(each -> each.nodeName().equals(name)).toList();
  }

  public static long metric(SparkPlan operator, String name) {
    return operator.metrics().apply(name).value();
  }
}
