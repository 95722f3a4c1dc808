package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SPARK;
import static dev.sash.benchmarks.Engine.SPARKS_SORT;

import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** User-defined windows, beside a plain sort in a batch and a custom processor in a stream. */
final class WindowFunctionSuite implements Suite {
  private static final String STREAM = "ad-stream";
  private static final int STREAM_KEYS = 100_000;
  private static final int ROWS_PER_BATCH = 200_000;
  private static final int WARM_UP_BATCHES = 4;

  private static final String AD =
      "SELECT ad_id, ad_window_start_time, ad_current_time, ad_sum_value FROM %s"
          + " GROUP BY ad_id, ad('start', amount, INTERVAL 1 HOUR)";
  private static final String COUNTED =
      "SELECT ad_id, counted_last_time, avg(amount), max(amount) FROM %s"
          + " GROUP BY ad_id, counted(10)";

  /** As many open windows as the limit allows: they take 50 million rows between them. */
  private static final String MOST_OPEN =
      "SELECT count(*) x FROM range(10000) GROUP BY counted(10000, 1, event_time => timestamp_seconds(id))";

  /** The least work that takes the same exchange and sort as a user-defined window. */
  private static final String SORTED =
      "SELECT *, row_number() OVER (PARTITION BY ad_id ORDER BY ts) FROM %s";

  @Override
  public String name() {
    return "functions";
  }

  @Override
  public void run(Bench bench) {
    besideSort(bench, "ad-1k-keys", AD, 1_000);
    besideSort(bench, "ad-100k-keys", AD, 100_000);
    besideSort(bench, "counted-1k-keys", COUNTED, 1_000);
    bench.time(job(bench, new Workload("counted-10k-open", MOST_OPEN), SASH));

    Workload stream = new Workload(STREAM, AD.formatted("events"));
    MicroBatches direct =
        stream(bench, stream, SPARK.named("transformWithState"), AdSumProcessor::applyTo);
    MicroBatches sash =
        stream(
            bench,
            stream,
            SASH,
            events -> {
              defineFunctions(events.sparkSession());
              events.createOrReplaceTempView("events");
              return events.sparkSession().sql(stream.sql());
            });
    double speed = sash.speedOver(direct, bench.report());
    bench.report().atLeast(STREAM + ": rows a second, Sash / transformWithState", speed, 0.8);
  }

  @Override
  public void runInSmallHeap(Bench bench) {
    bench.time(
        job(bench, new Workload("ad-one-key-20m", AD.formatted(table(20_000_000, 1))), SASH));
  }

  private static void defineFunctions(SparkSession spark) {
    String create = "CREATE OR REPLACE WINDOW FUNCTION %s AS 'dev.sash.examples.%s'";
    spark.sql(create.formatted("ad", "AdSumWindowFunction"));
    spark.sql(create.formatted("counted", "CountWindowFunction"));
  }

  private static Job job(Bench bench, Workload workload, Engine engine) {
    Job job = bench.job(workload, engine, "SashWindowFunction");
    return new Job(
        workload,
        job.engine(),
        () -> {
          defineFunctions(Inputs.session(engine));
          return job.prepare().get();
        });
  }

  private static void besideSort(Bench bench, String name, String query, int keys) {
    String events = table(2_000_000, keys);
    Workload workload = new Workload(name, query.formatted(events));
    Job sash = job(bench, workload, SASH);
    Job floor = bench.job(new Workload(name + "-floor", SORTED.formatted(events)), SASH);
    bench.timeInTurns(sash, floor);
    bench.within(sash, floor, 1.5);
    bench.check(job(bench, workload, SPARKS_SORT));
  }

  /** The rows arrive in no order of time. */
  private static String table(int rows, int keys) {
    return "(SELECT %s FROM (SELECT pmod(id * 1000003, %d) value FROM range(0, %2$d, 1, 2)))"
        .formatted(String.join(", ", columns(keys)), rows);
  }

  /** A hundred events a second. One in four is a start, and one in a hundred a purge. */
  private static String[] columns(int keys) {
    return new String[] {
      "pmod(hash(value), " + keys + ") ad_id",
      "timestamp_millis(1700000000000 + value * 10) ts",
      "CASE WHEN value % 100 = 1 THEN 'purge' WHEN value % 4 = 0 THEN 'start' ELSE 'show' END"
          + " event_name",
      "value % 7 amount"
    };
  }

  private static MicroBatches stream(
      Bench bench, Workload workload, Engine engine, UnaryOperator<Dataset<Row>> logic) {
    return MicroBatches.time(
        bench,
        workload,
        engine.onRocksDb(),
        "TransformWithState",
        WARM_UP_BATCHES,
        spark ->
            logic.apply(
                MicroBatches.numbers(spark, ROWS_PER_BATCH)
                    .selectExpr(columns(STREAM_KEYS))
                    .withWatermark("ts", "1 minute")));
  }
}
