package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SPARK;

import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** OVER on a stream, beside a hand-written processor, and as its frames and its keys grow. */
final class StreamSuite implements Suite {
  /**
   * Payments whose first micro-batch fills the state.
   *
   * @param cards how many pay in turn in each later micro-batch
   * @param rowsInHour of one card
   * @param filledRows of one card, in the first micro-batch
   * @param idleCards how many more pay only once, at the start
   */
  private record Payments(int cards, int rowsInHour, int filledRows, int idleCards) {
    Dataset<Row> of(SparkSession spark) {
      long copies = Math.max(1, (cards * (long) filledRows + idleCards) / ROWS_PER_BATCH);
      String numbers =
          "IF(value < %1$d, sequence(value * %2$d, (value + 1) * %2$d - 1), array(value + (%2$d - 1) * %1$d))"
              .formatted(ROWS_PER_BATCH, copies);
      return MicroBatches.numbers(spark, ROWS_PER_BATCH)
          .selectExpr("explode(" + numbers + ") number")
          .selectExpr("number - " + idleCards + " number")
          .selectExpr(
              "IF(number < 0, number, number %% %d) card".formatted(cards),
              "timestamp_millis(1700000000000 + greatest(number, 0) DIV %d * %d) ts"
                  .formatted(cards, TimeUnit.HOURS.toMillis(1) / rowsInHour),
              "bigint(pmod(hash(number), 100000)) amount")
          .withWatermark("ts", "1 second");
    }
  }

  private static final int ROWS_PER_BATCH = 20_000;
  private static final String QUERY =
      "SELECT card, ts, %s FROM payments"
          + " WINDOW w AS (PARTITION BY card ORDER BY ts RANGE INTERVAL %s PRECEDING)";
  private static final String TOTALS = "sum(amount) OVER w, max(amount) OVER w, count(*) OVER w";
  private static final String HOURLY = QUERY.formatted(TOTALS, "1 HOUR");

  private static final Payments NARROW = new Payments(10_000, 10, 2, 0);
  private static final Payments WIDE = new Payments(100, 10_000, 10_000, 0);
  private static final Payments ACTIVE = new Payments(10_000, 1000, 2, 0);
  private static final Payments MOSTLY_IDLE = new Payments(10_000, 1000, 3, 990_000);

  @Override
  public String name() {
    return "stream";
  }

  @Override
  public void run(Bench bench) {
    besideList(bench, "over-10-rows", NARROW, 20, 0.8);
    MicroBatches wide = besideList(bench, "over-10k-rows", WIDE, 4, 10);
    MicroBatches narrow =
        onSash(bench, "over-100-rows", QUERY.formatted(TOTALS, "36 SECONDS"), WIDE, 4);
    bench
        .report()
        .atMost("over-10k-rows / over-100-rows", wide.milliseconds() / narrow.milliseconds(), 2);
    MicroBatches active = onSash(bench, "over-10k-keys", HOURLY, ACTIVE, 4);
    MicroBatches idle = onSash(bench, "over-1m-keys", HOURLY, MOSTLY_IDLE, 4);
    bench
        .report()
        .atMost("over-1m-keys / over-10k-keys", idle.milliseconds() / active.milliseconds(), 2);
    CatchingUp.run(bench);
  }

  @Override
  public void runInSmallHeap(Bench bench) {
    onSash(bench, "over-1m-keys", HOURLY, MOSTLY_IDLE, 4);
  }

  private static MicroBatches besideList(
      Bench bench, String name, Payments payments, int warmUpBatches, double target) {
    MicroBatches list =
        MicroBatches.time(
            bench,
            new Workload(name, HOURLY),
            SPARK.named("transformWithState").onRocksDb(),
            "",
            warmUpBatches,
            spark -> HourlyListProcessor.applyTo(payments.of(spark)));
    MicroBatches sash = onSash(bench, name, HOURLY, payments, warmUpBatches);
    bench
        .report()
        .atLeast(
            name + ": rows a second, Sash / transformWithState",
            sash.speedOver(list, bench.report()),
            target);
    return sash;
  }

  private static MicroBatches onSash(
      Bench bench, String name, String sql, Payments payments, int warmUpBatches) {
    return MicroBatches.time(
        bench,
        new Workload(name, sql),
        SASH.onRocksDb(),
        "SashStreamWindow",
        warmUpBatches,
        spark -> {
          payments.of(spark).createOrReplaceTempView("payments");
          return spark.sql(sql);
        });
  }
}
