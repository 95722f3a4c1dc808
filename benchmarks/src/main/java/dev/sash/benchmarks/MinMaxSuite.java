package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SEGMENT_TREE;
import static dev.sash.benchmarks.Engine.SPARK;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Sliding MIN and MAX over sorted input. */
final class MinMaxSuite implements Suite {
  private static final String LONG_PARTITION =
      """
      SELECT greatest(0, id - 500) expected,
             min(id) OVER (ORDER BY id ROWS BETWEEN 500 PRECEDING AND 500 FOLLOWING) x
      FROM range(0, 200000000, 1, 1)""";

  /** Every row is a candidate until it is passed, and no result is known before the last row. */
  private static final String SHRINKING =
      """
      SELECT text expected,
             min(text) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) x
      FROM (SELECT id, lpad(string(id), 100, '0') text FROM range(0, 20000000, 1, 1))""";

  @Override
  public String name() {
    return "minmax";
  }

  @Override
  public void run(Bench bench) {
    for (String workload : List.of("min-1001", "max-1001")) {
      Job sash = bench.job(workload, SASH);
      againstTree(bench, sash, 5);
      bench.faster(sash, bench.job(workload, SPARK), 50);
    }
    Job narrow = bench.job("min-11", SASH);
    Job naive = bench.job("min-11", SPARK);
    Job wide = bench.job("min-100001", SASH);
    Job floor = bench.job("sorted-floor", SPARK);
    bench.timeInTurns(narrow, naive, wide, floor);
    bench.faster(narrow, naive, 3.5);
    againstTree(bench, narrow, 8);
    againstTree(bench, wide, 15);
    againstTree(bench, bench.job("min-100001-up", SASH), 15);
    againstTree(bench, bench.job("min-100001-down", SASH), 15);
    bench.within(narrow, floor, 1.6);
    bench.within(wide, floor, 1.6);
  }

  @Override
  public void runInSmallHeap(Bench bench) {
    Report report = bench.report();
    report.atMost("min-200m: MB spilled", spilled(bench, "min-200m", LONG_PARTITION), 0);
    report.atLeast("shrinking-20m: MB spilled", spilled(bench, "shrinking-20m", SHRINKING), 1);
  }

  private static void againstTree(Bench bench, Job sash, double target) {
    bench.faster(sash, bench.job(sash.workload(), SEGMENT_TREE), target);
  }

  /** Spark would take hours over these, so each row carries its own answer. */
  private static double spilled(Bench bench, String name, String sql) {
    // In one task, whose memory is what these are about.
    Engine engine = SASH.with("spark.sash.spread.enabled", false);
    Job job =
        new Job(
            new Workload(name, sql),
            engine.name(),
            () -> {
              Dataset<Row> wrong = Inputs.session(engine).sql(sql).where("NOT x <=> expected");
              Runnable run =
                  () -> {
                    if (!wrong.collectAsList().isEmpty()) {
                      throw new Checks.Failure("it gave wrong answers");
                    }
                  };
              double milliseconds = Stopwatch.once(run);
              Checks.plan(Checks.plan(wrong), engine, "SashWindow");
              return new Job.Work(run, milliseconds);
            });
    return bench.tasks(job).total(Tasks.Task::spilled) / 1e6;
  }
}
