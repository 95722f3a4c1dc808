package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SPARK;

import dev.sash.benchmarks.Tasks.Task;
import java.util.List;

/**
 * Windows that Spark gives to one task. Two cores cannot show a cluster's speed, so this measures
 * how evenly the tasks share the CPU time.
 */
final class SpreadSuite implements Suite {
  private static final String FLAG = "spark.sash.spread.enabled";
  private static final String OPERATOR = "SashSpread";
  private static final Engine SPREAD = apart(SASH);
  private static final Engine UNSPREAD = SPREAD.with(FLAG, false).named("Sash, not spread");

  @Override
  public String name() {
    return "spread";
  }

  @Override
  public void run(Bench bench) {
    balance(bench, "spread-total", "SashTotals");
    Job ranks = balance(bench, "spread-ranks", OPERATOR);
    balance(bench, "spread-rolling", OPERATOR);
    Job hotKey = balance(bench, "spread-hot-key", OPERATOR);
    for (Job job : List.of(ranks, grow(bench, ranks.workload()), hotKey)) {
      project(bench, job);
      project(bench, bench.job(job.workload(), apart(SPARK)));
    }
    bench
        .report()
        .note(
            "A projection adds up the stages. Each takes its tasks' CPU time divided by the cores, or its"
                + " longest task's if that is more. It leaves out the network and the scheduler.");
    noSlowerThanSpark(
        bench,
        new Workload(
            "spread-wide-rows", "SELECT *, sum(amount) OVER (ORDER BY placed) x FROM orders"),
        16);
    noSlowerThanSpark(bench, Workloads.get("global-running").named("spread-200-partitions"), 200);
    unharmed(bench, Workloads.get("keyed-101").named("spread-even"));
    unharmed(
        bench,
        new Workload(
            "spread-1000-rows", "SELECT id, sum(id) OVER (ORDER BY -id) FROM range(1000)"));
  }

  private static Engine apart(Engine engine) {
    return engine.withPartitions(16).with("spark.sql.adaptive.coalescePartitions.enabled", false);
  }

  private static Job balance(Bench bench, String workload, String operator) {
    Job spread = bench.job(Workloads.get(workload), SPREAD, operator);
    Tasks tasks = bench.tasks(spread);
    double total = tasks.total(Task::cpuMilliseconds);
    double unspread = bench.tasks(bench.job(workload, UNSPREAD)).total(Task::cpuMilliseconds);
    double longest = tasks.greatest(Task::cpuMilliseconds);
    bench.report().atMost(workload + ": CPU time, longest task / all", longest / total, 0.15);
    bench.report().atMost(workload + ": CPU time, spread / not spread", total / unspread, 1.5);
    return spread;
  }

  private static void project(Bench bench, Job job) {
    for (int cores : List.of(16, 64, 256)) {
      String row = job.workload().name() + " on " + cores + " cores";
      double time = bench.tasks(job).millisecondsOn(cores);
      bench.report().figure("Projected milliseconds", row, job.engine(), time);
    }
  }

  /** Ten times the rows in ten times the partitions. */
  private static Job grow(Bench bench, Workload workload) {
    Engine always = SPREAD.with("spark.sash.spread.minRows", 1);
    Workload small = workload.named("spread-ranks-800k").replacing("ticks_8m", "ticks_800k");
    Workload large = workload.named("spread-ranks-160").replacing("ticks_8m", "ticks_8m_160");
    Tasks few = bench.tasks(bench.job(small, always, OPERATOR));
    Job grown = bench.job(large, always.withPartitions(160), OPERATOR);
    Tasks many = bench.tasks(grown);
    String label = "10 times the rows and partitions: ";
    Report report = bench.report();
    report.atMost(
        label + "longest task",
        many.greatest(Task::cpuMilliseconds) / few.greatest(Task::cpuMilliseconds),
        1.5);
    report.atMost(
        label + "peak memory",
        many.greatest(Task::peakMemory) / few.greatest(Task::peakMemory),
        1.5);
    return grown;
  }

  private static void noSlowerThanSpark(Bench bench, Workload workload, int partitions) {
    bench.faster(
        bench.job(workload, SASH.withPartitions(partitions), OPERATOR),
        bench.job(workload, SPARK.withPartitions(partitions)),
        1);
  }

  /** A job that has nothing to gain. The target leaves a tenth for noise. */
  private static void unharmed(Bench bench, Workload workload) {
    Job on = bench.job(workload, SPREAD);
    Job off = bench.job(workload, UNSPREAD);
    bench.timeInTurns(on, off);
    bench.within(on, off, 1.1);
  }
}
