package dev.sash.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** The tasks of one run of a job. */
record Tasks(List<Task> all) {
  record Task(int stage, double cpuMilliseconds, long shuffled, long spilled, long peakMemory) {}

  /** Hears the tasks of the one job that runs at a time. */
  static final class Meter extends SparkListener {
    private final SparkContext context;
    private final List<Task> tasks = new ArrayList<>();

    Meter(SparkContext context) {
      this.context = context;
      context.addSparkListener(this);
    }

    @Override
    public synchronized void onTaskEnd(SparkListenerTaskEnd end) {
      TaskMetrics metrics = end.taskMetrics();
      if (metrics != null) {
        tasks.add(
            new Task(
                end.stageId(),
                metrics.executorCpuTime() / 1e6,
                metrics.shuffleWriteMetrics().bytesWritten(),
                metrics.memoryBytesSpilled(),
                metrics.peakExecutionMemory()));
      }
    }

    /** The tasks since the last call. */
    Tasks take() {
      try {
        context.listenerBus().waitUntilEmpty();
      } catch (TimeoutException failure) {
        throw new IllegalStateException(failure);
      }
      synchronized (this) {
        Tasks taken = new Tasks(List.copyOf(tasks));
        tasks.clear();
        return taken;
      }
    }
  }

  /** NaN for a job that was skipped. */
  double total(ToDoubleFunction<Task> figure) {
    return all.isEmpty() ? Double.NaN : all.stream().mapToDouble(figure).sum();
  }

  double greatest(ToDoubleFunction<Task> figure) {
    return all.stream().mapToDouble(figure).max().orElse(Double.NaN);
  }

  /** A projection: the stages run one after another, and none is shorter than its longest task. */
  double millisecondsOn(int cores) {
    return all.stream()
        .collect(
            Collectors.groupingBy(Task::stage, Collectors.summarizingDouble(Task::cpuMilliseconds)))
        .values()
        .stream()
        .mapToDouble(stage -> Math.max(stage.getMax(), stage.getSum() / cores))
        .reduce(Double::sum)
        .orElse(Double.NaN);
  }
}
