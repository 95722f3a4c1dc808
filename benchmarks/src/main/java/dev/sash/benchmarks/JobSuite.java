package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SPARK;

import java.util.List;

/** Whole jobs as people run them: Spark's default settings, and Parquet in and out. */
final class JobSuite implements Suite {
  static final List<String> WORKLOADS =
      List.of(
          "features",
          "lag",
          "rank",
          "dedupe",
          "share",
          "global-running",
          "islands",
          "sessions",
          "few-rows",
          "orders-history",
          "accounts-history");

  private static final double OF_COPY = 1.25;

  private final BarChart chart = new BarChart();

  @Override
  public String name() {
    return "jobs";
  }

  @Override
  public void run(Bench bench) {
    compare(bench, "features", "Eleven rolling features");
    Timed sessions = compare(bench, "sessions", "Sessions");
    bench.faster(sessions.sash(), sessions.spark(), 2.5);
    nearCopy(bench, "lag", "The previous value");
    nearCopy(bench, "rank", "A rank");
    nearCopy(bench, "dedupe", "Deduplication");
    nearCopy(bench, "share", "Distance from the group's mean");
    nearCopy(bench, "global-running", "A running sum, no key");
    nearCopy(bench, "islands", "Islands, no key");
    nearCopy(bench, "orders-history", "History, long strings");
    nearCopy(bench, "accounts-history", "History, 39 columns");
    chart.write(
        "Whole jobs on two cores, Parquet in and out, in milliseconds",
        bench.options().report.resolveSibling("jobs.svg"));

    Workload few = Workloads.get("few-rows");
    Job sash = bench.written(few, SASH.atDefaults());
    Job spark = bench.written(few, SPARK.atDefaults());
    // DuckDB lacks the hash that picks these rows.
    bench.timeInTurns(sash, spark, bench.copy(few, SASH.atDefaults()));
    bench.within(sash, spark, 1.1);

    Workload orders = Workloads.get("orders-history").named("orders-history-noop");
    Job discarded = bench.job(orders, SASH.atDefaults());
    Job duckDb = DuckDb.job(bench, orders);
    bench.timeInTurns(discarded, duckDb);
    bench.within(discarded, duckDb, 1.5);
  }

  private record Timed(Job sash, Job spark, Job copy) {}

  private void nearCopy(Bench bench, String name, String title) {
    Timed timed = compare(bench, name, title);
    bench.within(timed.sash(), timed.copy(), OF_COPY);
  }

  private Timed compare(Bench bench, String name, String title) {
    Workload workload = Workloads.get(name);
    // Spark's default frame would take the features a quarter of an hour.
    Engine baseline = name.equals("features") ? Engine.SEGMENT_TREE.named(SPARK.name()) : SPARK;
    Job sash = bench.written(workload, SASH.atDefaults());
    Job spark = bench.written(workload, baseline.atDefaults());
    Job copy = bench.copy(workload, SASH.atDefaults());
    bench.timeInTurns(sash, copy);
    chart.add(
        title,
        bench.time(spark),
        bench.time(sash),
        bench.time(copy),
        bench.time(DuckDb.written(bench, Workloads.forDuckDb(name))));
    return new Timed(sash, spark, copy);
  }
}
