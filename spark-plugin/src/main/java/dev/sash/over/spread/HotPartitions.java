package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.settings.Switches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import scala.Option;

/** The tasks that read a finished shuffle, and which of them would keep their stage waiting. */
final class HotPartitions {
  /** A hot partition is this many times the mean of the others. */
  private static final double SKEW = 4;

  /** And this many times a core's share: spreading moves its rows again, which must pay. */
  private static final double CORE_SHARES = 1.25;

  /** Some tasks that are all hot, or none of them. */
  record Run(List<CoalescedPartitionSpec> tasks, boolean hot) {}

  private final ShuffleQueryStageExec stage;
  private final long[] bytes;
  private final double allBytes;
  private final List<CoalescedPartitionSpec> tasks;

  /** The reader is the stage itself, or what coalesces it. */
  HotPartitions(ShuffleQueryStageExec stage, SparkPlan reader) {
    this.stage = stage;
    bytes =
        Scala.optional(stage.mapStats())
            .map(MapOutputStatistics::bytesByPartitionId)
            .orElse(new long[0]);
    allBytes = Arrays.stream(bytes).sum();
    if (!(reader instanceof AQEShuffleReadExec read)) {
      tasks =
          IntStream.range(0, bytes.length)
              .mapToObj(
                  each -> new CoalescedPartitionSpec(each, each + 1, Option.apply(bytes[each])))
              .toList();
    } else if (read.partitionSpecs().forall(CoalescedPartitionSpec.class::isInstance)) {
      tasks = Scala.list(Scala.mapped(read.partitionSpecs(), CoalescedPartitionSpec.class::cast));
    } else {
      tasks = List.of();
    }
  }

  long count() {
    return tasks.stream().filter(this::isHot).count();
  }

  /** All the hot tasks, and then the others. */
  List<Run> together() {
    return Stream.of(true, false)
        .map(hot -> new Run(tasks.stream().filter(task -> isHot(task) == hot).toList(), hot))
        .filter(run -> !run.tasks().isEmpty())
        .toList();
  }

  /** The tasks in their order, with each hot one alone. */
  List<Run> inOrder() {
    List<Run> runs = new ArrayList<>();
    for (int first = 0, end = 1; first < tasks.size(); first = end++) {
      boolean hot = isHot(tasks.get(first));
      while (!hot && end < tasks.size() && !isHot(tasks.get(end))) {
        end++;
      }
      runs.add(new Run(tasks.subList(first, end), hot));
    }
    return runs;
  }

  /** A hot run is read in a part for each map task. */
  SparkPlan read(Run run) {
    List<? extends ShufflePartitionSpec> parts = run.tasks();
    if (run.hot()) {
      parts =
          run.tasks().stream()
              .flatMap(
                  task ->
                      Shuffles.byMapTask(
                          stage.shuffle(), task.startReducerIndex(), task.endReducerIndex())
                          .stream())
              .toList();
    }
    return new AQEShuffleReadExec(stage, Scala.seq(parts));
  }

  private boolean isHot(CoalescedPartitionSpec task) {
    long most =
        Arrays.stream(bytes)
            .skip(task.startReducerIndex())
            .limit((long) task.endReducerIndex() - task.startReducerIndex())
            .max()
            .orElse(0);
    double rows = stage.getRuntimeStatistics().rowCount().get().doubleValue();
    return most / allBytes * stage.sparkContext().defaultParallelism() >= CORE_SHARES
        && most * (bytes.length - 1.0) > SKEW * (allBytes - most)
        && most / allBytes * rows >= Switches.SPREAD_MIN_ROWS.get(stage.conf());
  }
}
