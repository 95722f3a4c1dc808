package dev.sash.over.spread;

import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.shim.Exchanges;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import scala.concurrent.Await;
import scala.concurrent.duration.Duration;

/** Reads the shuffles that Spark planned for a window. */
final class Shuffles {
  private Shuffles() {}

  /**
   * The rows of a shuffle into one partition, as the partitions that they came from. Empty if the
   * plan is no shuffle, or if that has fewer rows than these.
   */
  static Optional<RDD<InternalRow>> byMapTask(SparkPlan plan, long leastRows) {
    return exchange(plan)
        .filter(shuffle -> rowsOf(shuffle) >= leastRows)
        .map(shuffle -> Exchanges.read(shuffle, byMapTask(shuffle, 0, 0)));
  }

  /** One partition of a shuffle, which has so many bytes, in a part for each map task. */
  static List<ShufflePartitionSpec> byMapTask(
      ShuffleExchangeLike shuffle, int partition, long bytes) {
    int maps = shuffle.numMappers();
    return IntStream.range(0, maps)
        .<ShufflePartitionSpec>mapToObj(
            map -> new PartialReducerPartitionSpec(partition, map, map + 1, bytes / maps))
        .toList();
  }

  /** Whether rows come in an order that means something, when a shuffle is read by map task. */
  static boolean keepsOrder(SparkPlan input) {
    SparkPlan rows = input instanceof AQEShuffleReadExec read ? read.child() : input;
    return isOrdered(
        exchange(rows).map(shuffle -> ((SparkPlan) shuffle).children().head()).orElse(rows));
  }

  /** A shuffle's blocks arrive in any order, unless a sort that the user asked for follows. */
  private static boolean isOrdered(SparkPlan plan) {
    return (plan instanceof SortExec sort
            && (sort.global() || sort.logicalLink().exists(link -> link instanceof Sort)))
        || plan instanceof SashSpreadExec
        || plan instanceof BroadcastExchangeLike
        || (exchange(plan).isEmpty() && plan.children().forall(Shuffles::isOrdered));
  }

  private static Optional<ShuffleExchangeLike> exchange(SparkPlan plan) {
    if (plan instanceof ShuffleQueryStageExec stage) {
      return Optional.of(stage.shuffle());
    }
    SparkPlan first = plan instanceof ReusedExchangeExec reused ? reused.child() : plan;
    return first instanceof ShuffleExchangeLike shuffle ? Optional.of(shuffle) : Optional.empty();
  }

  /** Adaptive execution has run the map tasks already. Without it, they run now. */
  private static long rowsOf(ShuffleExchangeLike shuffle) {
    try {
      Await.result(shuffle.submitShuffleJob(), Duration.Inf());
    } catch (InterruptedException | java.util.concurrent.TimeoutException failure) {
      throw Errors.unchecked(failure);
    }
    return shuffle.runtimeStatistics().rowCount().get().longValue();
  }
}
