package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SPARK;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** Tumbling, sliding and calendar windows, in a batch and in a stream. */
final class TimeWindowSuite implements Suite {
  private static final String TUMBLING = "sash_slice";
  private static final String SLICED = "SashCombineSlices";
  private static final int ROWS_PER_BATCH = 100_000;
  private static final int WARM_UP_BATCHES = 15;
  private static final String STREAM = "hop-1h-stream";

  private static final String MONTH =
      "SELECT window.start, k, avg(v), max(v) x FROM events_2m"
          + " GROUP BY window(ts, '1 month', timezone => 'Europe/Berlin'), k";

  /** The same groups in stock Spark, in a session of that zone. */
  private static final String TRUNCATED =
      "SELECT date_trunc('month', ts) start, k, avg(v), max(v) x FROM events_2m GROUP BY 1, k";

  /** Forty years in no order, so that hardly a row is in the month of the row before it. */
  private static final String SHUFFLED =
      "(SELECT timestamp_seconds(pmod(hash(ts, k), 1262304000)) ts, k, v FROM events_2m)";

  /** The worst case for slicing: one row in each slice, and the least overlap that there is. */
  private static final String SPARSE =
      "SELECT window, k, avg(v), max(v) x FROM (SELECT timestamp_seconds(id * 600) ts, id % 20 k,"
          + " double(id % 999) v FROM range(0, 1000000, 1, 2))"
          + " GROUP BY window(ts, '2 minutes', '1 minute'), k";

  private static final String DISTINCT =
      "SELECT window, k, count(DISTINCT int(v) % 8) x FROM events_2m"
          + " GROUP BY window(ts, '5 minutes', '1 minute'), k";

  /** Too many buffers for Spark to generate code for, and the least overlap that there is. */
  private static final String MANY_AGGREGATES =
      IntStream.range(0, 200)
          .mapToObj(index -> "sum(v + %d)".formatted(index))
          .collect(
              Collectors.joining(
                  " + ",
                  "SELECT window, k, ",
                  " x FROM (SELECT timestamp_seconds(id DIV 4) ts, id % 20 k, id % 999 v"
                      + " FROM range(0, 100000, 1, 2))"
                      + " GROUP BY window(ts, '2 minutes', '1 minute'), k"));

  private static final String FILLED =
      "SELECT origin, window.start, count(*) n, avg(delay) x FROM flights"
          + " GROUP BY origin, window(date, '10 minutes', fill => true)";

  /** The same rows as people get them from Spark. */
  private static final String CALENDAR_JOIN =
      """
      WITH counted AS (
        SELECT origin, window.start, count(*) n, avg(delay) x FROM flights
        GROUP BY origin, window(date, '10 minutes')),
      calendar AS (
        SELECT origin, explode(sequence(min(start), max(start), INTERVAL 10 MINUTES)) start
        FROM counted GROUP BY origin)
      SELECT origin, start, coalesce(n, 0) n, x FROM calendar LEFT JOIN counted USING (origin, start)""";

  private static final String MILLION_KEYS =
      "SELECT window, k, avg(v), max(v) x FROM (SELECT timestamp_seconds(id DIV 10000) ts,"
          + " pmod(id * 1000003, 1000000) k, double(id % 999) v FROM range(0, 4000000, 1, 2))"
          + " GROUP BY window(ts, '5 minutes', '1 minute'), k";

  @Override
  public String name() {
    return "time";
  }

  @Override
  public void run(Bench bench) {
    Job tumbling = bench.job("tumble-1m", SPARK);
    bench.faster(bench.job(tumbling.workload(), SASH, TUMBLING), tumbling, 1);
    // Spark would copy each row 1,440 times, so the answer is checked on the first of them.
    Workload day =
        Workloads.get("hop-1d")
            .replacing("GROUP BY", "/* check: WHERE ts < timestamp_seconds(300) */ GROUP BY");
    bench.within(bench.job(day, SASH, SLICED), tumbling, 2.5);
    bench.check(bench.job(day, SPARK.with("spark.sql.codegen.wholeStage", false)));
    months(bench, "month", "events_2m");
    months(bench, "month-shuffled", SHUFFLED);
    compare(bench, Workloads.get("hop-5m"), 1);
    compare(bench, Workloads.get("hop-1h"), 20);
    compare(bench, Workloads.get("flights-hop"), 5);
    compare(bench, new Workload("hop-sparse", SPARSE), 1);
    compare(bench, new Workload("hop-200-aggregates", MANY_AGGREGATES), 1);
    compare(bench, new Workload("hop-distinct", DISTINCT), 1);
    compare(bench, Workloads.get("flights-hop-distinct"), 3);

    bench.faster(
        bench.job(new Workload("flights-fill", FILLED), SASH, "SashFill"),
        bench.job(new Workload("flights-fill", CALENDAR_JOIN), SPARK),
        2);

    Workload hopping = Workloads.get("hop-1h").named(STREAM);
    MicroBatches sparks = stream(bench, hopping, SPARK);
    double speed = stream(bench, hopping, SASH).speedOver(sparks, bench.report());
    bench.report().atLeast(STREAM + ": rows a second, Sash / Spark", speed, 5);
    // The floor: no row is copied, and what is left is Spark's logs and state store.
    stream(bench, Workloads.get("tumble-1m").named("tumble-1m-stream"), SPARK);
  }

  @Override
  public void runInSmallHeap(Bench bench) {
    Workload keys =
        new Workload("hop-million-keys", MILLION_KEYS)
            .replacing("GROUP BY", "/* check: WHERE k < 10000 */ GROUP BY");
    bench.time(bench.job(keys, SASH, SLICED));
    bench.check(bench.job(keys, SPARK));
  }

  private static void months(Bench bench, String name, String events) {
    bench.within(
        bench.job(new Workload(name, MONTH).replacing("events_2m", events), SASH, TUMBLING),
        bench.job(
            new Workload(name, TRUNCATED).replacing("events_2m", events),
            SPARK.with("spark.sql.session.timeZone", "Europe/Berlin")),
        1);
  }

  private static void compare(Bench bench, Workload workload, double target) {
    bench.faster(bench.job(workload, SASH, SLICED), bench.job(workload, SPARK), target);
  }

  private static MicroBatches stream(Bench bench, Workload workload, Engine engine) {
    return MicroBatches.time(
        bench,
        workload,
        engine,
        SLICED,
        WARM_UP_BATCHES,
        spark -> events(spark).sql(workload.sql()));
  }

  private static SparkSession events(SparkSession spark) {
    MicroBatches.numbers(spark, ROWS_PER_BATCH)
        .selectExpr(
            "timestamp_seconds(value DIV 4) ts",
            "int(value % 20) k",
            "double(pmod(hash(value), 1000)) v")
        .withWatermark("ts", "1 minute")
        .createOrReplaceTempView("events_2m");
    return spark;
  }
}
