package dev.sash.benchmarks;

import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Joins by time, at Spark's default settings. Spark takes minutes over {@code join-week}, so the
 * run that checks its answer is also its one timing. {@code --engines sash,duckdb} leaves that out.
 */
final class JoinSuite implements Suite {
  private static final Engine SASH = Engine.SASH.atDefaults();
  private static final Engine SPARK = Engine.SPARK.atDefaults();
  private static final String EVIDENCE = "of a join by time";

  @Override
  public String name() {
    return "joins";
  }

  @Override
  public void run(Bench bench) {
    Workload week = Workloads.get("join-week");
    Job fewLabels = bench.job(week, SASH, EVIDENCE);
    bench.within(fewLabels, DuckDb.job(bench, week), 1);
    bench.faster(fewLabels, bench.job(week, SPARK), 50);

    Job manyLabels = bench.job(Workloads.get("join-week-many"), SASH, EVIDENCE);
    Job floor = bench.job("join-week-floor", SASH);
    bench.timeInTurns(manyLabels, floor);
    bench.within(manyLabels, floor, 1.5);

    Workload asOf = Workloads.get("join-as-of");
    Job nearest = bench.job(asOf, SASH, EVIDENCE);
    bench.within(nearest, DuckDb.job(bench, Workloads.forDuckDb(asOf.name())), 1.5);
    if (org.apache.spark.package$.MODULE$.SPARK_VERSION().compareTo("4.3") >= 0) {
      bench.time(asOf, SPARK.with("spark.sql.join.asofJoin.enabled", true));
    }

    Job cheap = bench.job("join-few-matches", SASH);
    Job cheapOnSpark = bench.job("join-few-matches", SPARK);
    bench.timeInTurns(cheap, cheapOnSpark);
    bench.within(cheap, cheapOnSpark, 1.1);

    bench.within(tenfold(bench, manyLabels.workload()), manyLabels, 12);
    bench.within(tenfold(bench, asOf), nearest, 12);
  }

  /** Both sides go on for ten times as long. No peer checks the answer. */
  private static Job tenfold(Bench bench, Workload small) {
    return new Job(
        small.named(small.name() + "-10x"),
        SASH.name(),
        () -> {
          String flights = GrowthSuite.tenfold("flights");
          String labels =
              Objects.requireNonNull(Workloads.tables().get("many_labels"))
                  .replace("FROM flights", "FROM (" + flights + ")");
          Map<String, Path> files =
              Map.of(
                  "flights",
                  bench.inputs().written("flights_10x", flights),
                  "many_labels",
                  bench.inputs().written("many_labels_10x", labels));
          SparkSession spark = Inputs.session(SASH);
          files.forEach(
              (name, file) -> spark.read().parquet(file.toString()).createOrReplaceTempView(name));
          Dataset<Row> query = spark.sql(small.sql());
          return new Job.Work(() -> Bench.discard(query), Double.NaN);
        });
  }
}
