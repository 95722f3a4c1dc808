package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SEGMENT_TREE;
import static dev.sash.benchmarks.Engine.SPARK;
import static dev.sash.benchmarks.Engine.SPARKS_SORT;

/** Partitioned windows over unsorted input, where the shuffle and the sort are most of the job. */
final class SortSuite implements Suite {
  private static final String THOUSAND_KEYS = "pmod(hash(id, 1), 1000)";

  /** Spark's sort would take most of a minute, so the answer is checked on a tenth of the keys. */
  private static final Workload LARGE =
      keyed("keyed-101-20m", 20_000_000, THOUSAND_KEYS, "/* check: WHERE k < 100 */");

  @Override
  public String name() {
    return "sort";
  }

  @Override
  public void run(Bench bench) {
    Job keyed = besideFloorAndPeers(bench, "keyed-101", "keyed-floor", SPARK, 1);
    bench.within(bench.job(LARGE, SASH), keyed, 12);
    bench.check(bench.job(LARGE, SPARKS_SORT));
    Workload file = keyed.workload().fromFile("keyed_2m");
    bench.time(file, SASH);
    bench.time(DuckDb.job(bench, file));

    Job flights = besideFloorAndPeers(bench, "flights-max", "flights-floor", SEGMENT_TREE, 1.7);
    bench.within(flights, DuckDb.job(bench, flights.workload()), 0.5);
    besideSparksSort(bench, "keyed-skewed", "IF(id % 2 = 0, 0, " + THOUSAND_KEYS + ")");
    besideSparksSort(bench, "keyed-pairs", "pmod(id * 7919, 1000000)");
  }

  @Override
  public void runInSmallHeap(Bench bench) {
    double spilled = bench.tasks(bench.job(LARGE, SASH)).greatest(Tasks.Task::spilled);
    bench.report().figure("MB spilled by one task", LARGE.name(), SASH.name(), spilled / 1e6);
    bench.check(bench.job(LARGE, SPARKS_SORT));
  }

  /** {@code spark} is the faster of its two frames. */
  private static Job besideFloorAndPeers(
      Bench bench, String workload, String floorName, Engine spark, double floors) {
    Job sash = bench.job(workload, SASH);
    Job floor = bench.job(floorName, SPARK);
    bench.timeInTurns(sash, floor);
    bench.within(sash, floor, floors);
    bench.time(workload, spark);
    bench.time(workload, SPARKS_SORT);
    Comet.job(bench, sash.workload()).ifPresent(comet -> bench.within(sash, comet, 0.5));
    return sash;
  }

  private static void besideSparksSort(Bench bench, String name, String key) {
    Workload workload = keyed(name, 2_000_000, key, "");
    bench.within(bench.job(workload, SASH), bench.job(workload, SPARKS_SORT), 1);
  }

  /** keyed-101 with another number of rows or another partition key. */
  private static Workload keyed(String name, int rows, String key, String filter) {
    return Workloads.get("keyed-101")
        .named(name)
        .replacing(
            "keyed_2m",
            """
            (SELECT pmod(id * 1000003, %1$d) id, CAST(pmod(hash(id), 1000000) AS INT) v,
               CAST(%2$s AS INT) k
             FROM range(0, %1$d, 1, 2)) %3$s"""
                .formatted(rows, key, filter));
  }
}
