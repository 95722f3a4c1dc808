package dev.sash.benchmarks;

import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The job suite's jobs with ten times the rows, in the same heap. */
final class GrowthSuite implements Suite {
  private static final Engine SASH = Engine.SASH.atDefaults();

  @Override
  public String name() {
    return "growth";
  }

  @Override
  public void run(Bench bench) {
    for (String name : JobSuite.WORKLOADS) {
      Workload workload = Workloads.get(name);
      Job small = bench.written(workload, SASH);
      bench.time(small);
      bench.within(large(bench, workload), small, 12);
    }
  }

  /** It is timed once, after the small job has warmed its code. No peer checks its answer. */
  private static Job large(Bench bench, Workload small) {
    String table =
        Stream.of("orders", "accounts", "flights").filter(small::reads).findFirst().orElseThrow();
    Workload workload = small.named(small.name() + "-10x");
    return new Job(
        workload,
        SASH.name(),
        () -> {
          Path tenfold = bench.inputs().written(table + "_10x", tenfold(table));
          SparkSession spark = Inputs.session(SASH);
          spark.read().parquet(tenfold.toString()).createOrReplaceTempView(table);
          Dataset<Row> query = spark.sql(workload.sql());
          return new Job.Work(
              () -> Bench.write(query, bench.inputs().output(SASH.name())), Double.NaN);
        });
  }

  /**
   * The flights go on for ten times as long. The other tables have ten times the rows for each key.
   */
  static String tenfold(String table) {
    return table.equals("flights")
        ? IntStream.range(0, 10)
            .mapToObj(
                "SELECT date + INTERVAL 181 DAYS * %s date, delay, distance, origin, destination FROM flights"
                    ::formatted)
            .collect(Collectors.joining(" UNION ALL "))
        : Objects.requireNonNull(Workloads.tables().get(table)).replace("0, 1, 2)", "00, 1, 20)");
  }
}
