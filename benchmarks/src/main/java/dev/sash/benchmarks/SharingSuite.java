package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SPARK;

import java.util.function.IntFunction;

/** Windows on one another, as calls of {@code withColumn} leave them, at Spark's defaults. */
final class SharingSuite implements Suite {
  private static final Engine DEFAULTS = SASH.atDefaults();

  @Override
  public String name() {
    return "sharing";
  }

  @Override
  public void run(Bench bench) {
    unshared(
        bench,
        stacked(
            "thirty-time-ranges",
            30,
            step ->
                "count(delay) OVER (PARTITION BY origin ORDER BY bigint(timestamp(date)) RANGE %d PRECEDING)"
                    .formatted(3600 * step)));
    unshared(
        bench,
        stacked(
            "ten-windows-by-day",
            10,
            step ->
                "max(delay + %d) OVER (PARTITION BY origin, to_date(date) ORDER BY date)"
                    .formatted(step)));

    Workload lags =
        stacked(
            "eight-global-lags",
            8,
            step ->
                "lag(%s) OVER (ORDER BY date, origin, destination, delay)"
                    .formatted(step == 1 ? "delay" : "x" + (step - 1)));
    bench.faster(bench.job(lags, DEFAULTS, "SashSpread"), bench.job(lags, SPARK.atDefaults()), 1);

    Workload numbered = Workloads.get("random-number");
    Job sash = bench.job(numbered, DEFAULTS, "SashSpread");
    Job duckDb = DuckDb.job(bench, numbered);
    bench.timeInTurns(sash, duckDb);
    bench.within(sash, duckDb, 2);
  }

  private static void unshared(Bench bench, Workload workload) {
    Engine apart = DEFAULTS.with("spark.sash.sharing.enabled", false).named("Sash, not shared");
    bench.faster(bench.job(workload, DEFAULTS), bench.job(workload, apart), 1);
  }

  /** Each step adds a column to the flights: x1, x2 and so on. */
  private static Workload stacked(String name, int steps, IntFunction<String> call) {
    String sql = "SELECT * FROM flights";
    for (int step = 1; step <= steps; step++) {
      sql = "SELECT *, %s x%d FROM (%s)".formatted(call.apply(step), step, sql);
    }
    return new Workload(name, sql);
  }
}
