package dev.sash.over.spread;

import dev.sash.catalyst.Fallbacks;
import dev.sash.catalyst.Scala;
import dev.sash.catalyst.Switches;
import dev.sash.over.plan.Inputs;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.immutable.Seq;

/**
 * Spreads a window with no PARTITION BY, unless its input is small. Adaptive execution asks again
 * when it has counted the rows of a staged input.
 */
public final class PlanSpread extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (Switches.SPREAD.get(SQLConf.get())) {
      OrderReaders.visit(plan);
    }
    return plan instanceof Window window
        ? Scala.seq(over(window, planLater(window.child())).stream().toList())
        : Scala.seqOf();
  }

  /** The window on this input, if it is to be spread. */
  public static Optional<SparkPlan> over(Window window, SparkPlan input) {
    SQLConf conf = SQLConf.get();
    if (!Switches.SPREAD.get(conf)
        || !window.partitionSpec().isEmpty()
        || window.isStreaming()
        || Inputs.isSmall(window.child(), conf)
        || isInOneTask(window.child())) {
      return Optional.empty();
    }
    Optional<String> refusal =
        Spreadable.whyNot(window.windowExpressions(), conf)
            .or(() -> OrderReaders.whyNotSpread(window));
    if (refusal.isPresent()) {
      Fallbacks.record(window, Spreadable.reason(refusal.get()));
      OrderReaders.tagBelow(window, "a window in one task");
      return Optional.empty();
    }
    return Optional.of(
        new SashSpreadExec(
            window.windowExpressions(),
            window.partitionSpec(),
            window.orderSpec(),
            isShuffled(window.child()) || Inputs.whyNotReadTwice(window.child()).isPresent(),
            input));
  }

  /** An input that was thought small has gone through the shuffle for one task already. */
  private static boolean isShuffled(LogicalPlan input) {
    return input instanceof LogicalQueryStage stage
        && stage.physicalPlan() instanceof ShuffleQueryStageExec;
  }

  /** Spark needs no shuffle for these, and one task has to go through all their rows anyway. */
  private static boolean isInOneTask(LogicalPlan input) {
    if (input instanceof Project || input instanceof Filter || input instanceof Window) {
      return isInOneTask(input.children().head());
    }
    return input instanceof GlobalLimit
        || input instanceof WindowGroupLimit
        || (input instanceof RepartitionOperation shuffle && shuffle.numPartitions() == 1)
        || (input instanceof Range range && range.numSlices().contains(1))
        || (input instanceof InMemoryRelation cached
            && cached.cachedPlan().outputPartitioning().numPartitions() == 1);
  }
}
