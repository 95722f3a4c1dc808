package dev.sash.over.spread;

import dev.sash.catalyst.Fallbacks;
import dev.sash.catalyst.Scala;
import dev.sash.catalyst.Switches;
import dev.sash.over.plan.SashWindowExec;
import dev.sash.sort.SashSortExec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadRule;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.exchange.ValidateRequirements;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowExecBase;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Spreads the partitions of a finished shuffle that would keep their stage waiting. The others keep
 * their plan, and a union joins the two.
 *
 * <p>As one of these rules, Spark drops its change if anything relied on the partitioning.
 */
public final class SpreadHotKeys extends Rule<SparkPlan> implements AQEShuffleReadRule {
  /** A hot partition is this many times the mean of the others. */
  private static final double SKEW = 4;

  /** And this many times a core's share: spreading moves its rows again, which must pay. */
  private static final double CORE_SHARES = 1.25;

  @Override
  public Seq<ShuffleOrigin> supportedShuffleOrigins() {
    return Scala.seqOf(ENSURE_REQUIREMENTS$.MODULE$);
  }

  @Override
  public SparkPlan apply(SparkPlan stage) {
    if (!Switches.SPREAD.get(conf())) {
      return stage;
    }
    SparkPlan spread = spreadIn(stage);
    if (!spread.fastEquals(stage)
        && !ValidateRequirements.validate(spread, UnspecifiedDistribution$.MODULE$)) {
      Fallbacks.record(
          stage, Spreadable.reason("a later operator needs each key's rows in one task"));
      return stage;
    }
    return spread;
  }

  private SparkPlan spreadIn(SparkPlan plan) {
    if (asWindow(plan).isEmpty()) {
      return plan.mapChildren(this::spreadIn);
    }
    List<WindowExecBase> windows = new ArrayList<>();
    SparkPlan read = plan;
    for (; isStep(read); read = read.children().head()) {
      asWindow(read).ifPresent(windows::add);
    }
    SparkPlan source = read instanceof AQEShuffleReadExec parts ? parts.child() : read;
    if (!(source instanceof ShuffleQueryStageExec stage && isSupported(stage.shuffle()))) {
      return plan;
    }
    long[] bytes =
        Scala.optional(stage.mapStats())
            .map(MapOutputStatistics::bytesByPartitionId)
            .orElse(new long[0]);
    List<Integer> hot = hotPartitions(stage, bytes);
    if (hot.isEmpty()) {
      return plan;
    }
    Optional<String> refusal =
        windows.stream()
            .flatMap(each -> Spreadable.whyNot(each.windowExpression(), conf()).stream())
            .findFirst();
    if (refusal.isPresent()) {
      Fallbacks.record(plan, Spreadable.reason(refusal.get()));
      return plan;
    }
    List<ShufflePartitionSpec> hotParts =
        hot.stream()
            .flatMap(each -> Shuffles.byMapTask(stage.shuffle(), each, bytes[each]).stream())
            .toList();
    List<ShufflePartitionSpec> otherParts = partsWithout(hot, read, bytes);
    return new UnionExec(
        Scala.seqOf(
            on(plan, new AQEShuffleReadExec(stage, Scala.seq(hotParts)), true),
            on(plan, new AQEShuffleReadExec(stage, Scala.seq(otherParts)), false)));
  }

  private static Optional<WindowExecBase> asWindow(SparkPlan plan) {
    return (plan instanceof SashWindowExec || plan instanceof WindowExec)
        ? Optional.of((WindowExecBase) plan).filter(window -> !window.partitionSpec().isEmpty())
        : Optional.empty();
  }

  /** What may stand between a shuffle and the last window that it serves. */
  private static boolean isStep(SparkPlan plan) {
    return asWindow(plan).isPresent()
        || isSort(plan)
        || ((plan instanceof ProjectExec || plan instanceof FilterExec)
            && plan.expressions().forall(each -> each.deterministic()));
  }

  private static boolean isSort(SparkPlan plan) {
    return (plan instanceof SortExec sort && !sort.global()) || plan instanceof SashSortExec;
  }

  private List<Integer> hotPartitions(ShuffleQueryStageExec stage, long[] bytes) {
    double all = Arrays.stream(bytes).sum();
    double rows = stage.getRuntimeStatistics().rowCount().get().doubleValue();
    int cores = stage.sparkContext().defaultParallelism();
    return IntStream.range(0, bytes.length)
        .filter(each -> bytes[each] / all * cores >= CORE_SHARES)
        .filter(each -> bytes[each] * (bytes.length - 1.0) > SKEW * (all - bytes[each]))
        .filter(each -> bytes[each] / all * rows >= Switches.SPREAD_MIN_ROWS.get(conf()))
        .boxed()
        .toList();
  }

  /** The partitions as they would have been read, with those that are hot taken out. */
  private static List<ShufflePartitionSpec> partsWithout(
      List<Integer> hot, SparkPlan read, long[] bytes) {
    Set<Integer> starts = new HashSet<>();
    if (read instanceof AQEShuffleReadExec coalesced) {
      for (ShufflePartitionSpec part : Scala.list(coalesced.partitionSpecs())) {
        if (part instanceof CoalescedPartitionSpec run) {
          starts.add(run.startReducerIndex());
        }
      }
    }
    List<ShufflePartitionSpec> parts = new ArrayList<>();
    for (int first = 0, end; first < bytes.length; first = end) {
      end = first + 1;
      if (!hot.contains(first)) {
        while (end < bytes.length
            && !starts.isEmpty()
            && !starts.contains(end)
            && !hot.contains(end)) {
          end++;
        }
        long size = Arrays.stream(bytes, first, end).sum();
        parts.add(new CoalescedPartitionSpec(first, end, Option.apply(size)));
      }
    }
    return parts;
  }

  /** The steps again, on other rows. A spread window sorts for itself. */
  private static SparkPlan on(SparkPlan step, SparkPlan rows, boolean spread) {
    if (!isStep(step)) {
      return rows;
    }
    SparkPlan child = on(step.children().head(), rows, spread);
    if (spread && step instanceof WindowExecBase window) {
      return new SashSpreadExec(
          window.windowExpression(), window.partitionSpec(), window.orderSpec(), false, child);
    }
    return spread && isSort(step) ? child : step.withNewChildren(Scala.seqOf(child));
  }
}
