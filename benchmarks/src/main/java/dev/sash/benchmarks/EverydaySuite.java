package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SEGMENT_TREE;
import static dev.sash.benchmarks.Engine.SPARK;

import java.util.List;
import java.util.Objects;

/** The everyday windows without a writer, which would hide a change in their own cost. */
final class EverydaySuite implements Suite {
  private static final double NO_TARGET = Double.NaN;

  @Override
  public String name() {
    return "everyday";
  }

  @Override
  public void run(Bench bench) {
    compare(bench, "latest", SPARK, 6, 1);
    compare(bench, "orders-latest", SPARK, 2, 1.7);
    compare(bench, "dedupe", SPARK, 1.7, 1.5);
    Job lag = compare(bench, "lag", SPARK, 1.4, 1.5);
    compare(bench, "rank", SPARK, 2, 1.5);
    compare(bench, "ntile", SPARK, 2, 1.5);
    compare(bench, "orders-history", SPARK, 1, 1.7);
    compare(bench, "share", SPARK, 4, NO_TARGET);
    compare(bench, "grand-total", SPARK, 4, NO_TARGET);
    compare(bench, "features", SEGMENT_TREE, 7, 0.3);
    compare(bench, "global-number", SPARK, 3, NO_TARGET);
    compare(bench, "global-running", SPARK, 3, NO_TARGET);
    compare(bench, "global-rolling", SEGMENT_TREE, 3, NO_TARGET);

    Workload lag200 = lag.workload().named("lag-200-partitions");
    bench.faster(
        bench.job(lag200, SASH.withPartitions(200)),
        bench.job(lag200, SPARK.withPartitions(200)),
        2.5);
    bench.within(lag, bench.job("flights-shuffle", SPARK), 1);
    for (String floor : List.of("flights-scan", "orders-scan", "orders-shuffle")) {
      bench.time(floor, SPARK);
    }
  }

  @Override
  public void runInSmallHeap(Bench bench) {
    Workload orders =
        Workloads.get("orders-history")
            .named("orders-history-100m")
            .replacing(
                "FROM orders",
                "FROM (%s)"
                    .formatted(
                        Objects.requireNonNull(Workloads.tables().get("orders"))
                            .replace("2000000, 1, 2", "100000000, 1, 16")));
    Job job = bench.job(orders, SASH);
    bench
        .report()
        .figure(
            "MB spilled by one task",
            orders.name(),
            SASH.name(),
            bench.tasks(job).greatest(Tasks.Task::spilled) / 1e6);
  }

  /** {@code spark} is the faster of its two frames. They differ only for sliding aggregates. */
  private Job compare(
      Bench bench, String workload, Engine spark, double timesSpark, double ofDuckDb) {
    Job sash = bench.job(workload, SASH);
    Job baseline = bench.job(workload, spark.named(SPARK.name()));
    bench.faster(sash, baseline, timesSpark);

    if (!Double.isNaN(ofDuckDb)) {
      bench.within(sash, DuckDb.job(bench, sash.workload()), ofDuckDb);
    }
    for (Job job : List.of(sash, baseline)) {
      double bytes = bench.tasks(job).total(Tasks.Task::shuffled);
      bench.report().figure("MB shuffled", workload, job.engine(), bytes / 1e6);
    }
    return sash;
  }
}
