package dev.sash.testing;

import dev.sash.catalyst.plan.PhysicalRules;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Makes Spark choose otherwise wherever it is free to: in the order in which a shuffle's rows
 * arrive, among the ties of a sort, and in the partitions that it coalesces. What changes then is
 * not determined, and Sash need not match it.
 */
public final class Disturbance extends Rule<SparkPlan> {
  /** A part of an answer that this many disturbances leave alone counts as determined. */
  public static final int ROUNDS = 6;

  private static final String COALESCE = "spark.sql.adaptive.coalescePartitions.";

  private final long seed;

  private Disturbance(long seed) {
    this.seed = seed;
  }

  /** A session without Sash. Each round has a disturbance of its own. */
  public static SparkSession session(int round, UnaryOperator<SparkSession> prepare) {
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    Disturbance rule = new Disturbance(new SplittableRandom(round).nextLong());
    extensions.injectColumnar(session -> new PhysicalRules(List.of(rule), List.of()));
    return Sessions.with(
        prepare.apply(Sessions.withoutSashButWith(extensions)),
        round % 2 == 0
            ? Map.of(COALESCE + "enabled", "false")
            : Map.of(COALESCE + "minPartitionSize", "1g", COALESCE + "parallelismFirst", "false"));
  }

  @Override
  public SparkPlan apply(SparkPlan plan) {
    // The shuffle at the top of a stage must stay there. The next stage disturbs its rows.
    return plan instanceof ShuffleExchangeExec && conf().adaptiveExecutionEnabled()
        ? plan.mapChildren(this::disturbed)
        : disturbed(plan);
  }

  private SparkPlan disturbed(SparkPlan plan) {
    if (plan instanceof AQEShuffleReadExec || plan instanceof ShuffleQueryStageExec) {
      return new DisturbExec(seed, false, plan);
    }
    SparkPlan above = plan.mapChildren(this::disturbed);
    if (plan instanceof ShuffleExchangeExec) {
      return new DisturbExec(seed, false, above);
    } else if (plan instanceof SortExec || plan instanceof TakeOrderedAndProjectExec) {
      return above.mapChildren(child -> new DisturbExec(seed, false, child));
    } else if (plan instanceof CollectLimitExec) {
      return above.mapChildren(child -> new DisturbExec(seed, true, child));
    }
    return above;
  }
}
