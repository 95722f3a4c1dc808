package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SEGMENT_TREE;
import static dev.sash.benchmarks.Engine.SPARK;

import java.util.List;

/** Sums, moments, medians and distinct counts over sliding frames. */
final class AggregateSuite implements Suite {
  @Override
  public String name() {
    return "aggregates";
  }

  @Override
  public void run(Bench bench) {
    bench.faster(bench.job("stats-1001", SASH), bench.job("stats-1001", SEGMENT_TREE), 20);
    Workload stats = Workloads.get("stats-1001").fromFile("sorted_2m");
    bench.within(bench.job(stats, SASH), DuckDb.job(bench, stats), 1);
    medians(bench);
    distinctCounts(bench);
    sums(bench, "sum", "v");
    sums(bench, "sum-double", "v / 4");
  }

  private static void medians(Bench bench) {
    Job median = bench.job("median-1001", SASH);
    Job approximate = bench.job("approx-median-1001", SASH);
    Job min = bench.job("min-1001", SASH);
    bench.timeInTurns(median, approximate, min);
    bench.within(median, min, 3);
    bench.within(approximate, median, 1.5);
    bench.check(bench.job("approx-median-1001", SPARK));
    bench.check(bench.job("min-1001", SEGMENT_TREE));
    Workload quantile = median.workload().replacing("percentile", "quantile_cont");
    bench.check(DuckDb.job(bench, quantile.replacing("sorted_256k", "sorted_256k_file")));
    bench.time(median.workload().fromFile("sorted_256k"), SASH);
    bench.time(DuckDb.job(bench, quantile.fromFile("sorted_256k")));
  }

  private static void distinctCounts(Bench bench) {
    Job distinct = bench.job("flights-distinct", SASH);
    Job max = bench.job("flights-max", SASH);
    bench.timeInTurns(distinct, max);
    bench.within(distinct, max, 1.5);
    bench.within(distinct, DuckDb.job(bench, distinct.workload()), 1);
    bench.check(DuckDb.job(bench, max.workload()));
    for (String workload : List.of("set-size", "approx-distinct")) {
      bench.within(bench.job(workload, SASH), distinct, 2);
      bench.check(bench.job(workload, SPARK));
    }
  }

  private static void sums(Bench bench, String name, String argument) {
    Job narrow = sum(bench, name, argument, 11);
    Job wide = sum(bench, name, argument, 100_001);
    bench.timeInTurns(narrow, wide);
    bench.faster(narrow, bench.job(narrow.workload(), SPARK), 1);
    bench.faster(wide, bench.job(wide.workload(), SEGMENT_TREE), 1);
    bench.within(wide, narrow, 1.5);
    Job single = sum(bench, name, argument, 1);
    bench.faster(single, bench.job(single.workload(), SPARK), 1);
  }

  private static Job sum(Bench bench, String name, String argument, int width) {
    String sql = Workloads.centred("sum(" + argument + ")", width, "sorted_2m");
    return bench.job(new Workload(name + "-" + width, sql), SASH);
  }
}
