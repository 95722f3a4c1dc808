package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import java.sql.Timestamp;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** An application whose spread windows lose an executor, and its shuffle files, at each step. */
public final class KilledBetweenStages {
  private static final int ROWS = 30_000;

  private KilledBetweenStages() {}

  public static void main(String[] arguments) {
    SparkSession spark = FaultQuery.session();
    spark.conf().set("spark.sash.spread.minRows", 1000);
    spark.conf().set("spark.sql.shuffle.partitions", 6);
    Dataset<Row> events = FaultQuery.events(spark, 0, ROWS);
    events.createOrReplaceTempView("events");
    for (FaultQuery query :
        List.of(FaultQuery.SPREAD, FaultQuery.HOT_KEY, FaultQuery.SPREAD_JOIN)) {
      spark.conf().set("spark.sash.spread.enabled", false);
      spark.sql(query.sql()).write().parquet(query.output("undisturbed"));
      spark.conf().set("spark.sash.spread.enabled", true);
      Dataset<Row> disturbed = query.disturbed(spark);
      // This runs every stage but the last, which then loses a second executor as it runs.
      disturbed.queryExecution().toRdd();
      killAnExecutor(spark, query.name());
      spark
          .createDataFrame(disturbed.collectAsList(), disturbed.schema())
          .write()
          .parquet(query.output("disturbed"));
      query.checkOutput(spark);
      assertThat(Plans.executed(disturbed)).contains(query.evidence());
    }
    numberTies(spark, events);
    spark.stop();
  }

  /**
   * The rows come out of a shuffle, in another order each time, and may be cached in that order.
   */
  private static void numberTies(SparkSession spark, Dataset<Row> events) {
    spark.conf().set("spark.sql.adaptive.coalescePartitions.enabled", false);
    for (String order : List.of("1", "ts")) {
      Dataset<Row> shuffled = events.repartition(6, functions.col("key"));
      Dataset<Row> numbered =
          (order.equals("ts") ? shuffled.cache() : shuffled)
              .selectExpr("ts", "row_number() OVER (ORDER BY %s)".formatted(order));
      numbered.queryExecution().toRdd();
      assertThat(Plans.metric(Plans.named("SashSpread", numbered).get(0), "numRanges"))
          .isGreaterThan(1);
      killAnExecutor(spark, "ties-" + order);
      List<Row> rows = numbered.collectAsList();
      assertThat(rows.stream().map(row -> row.getInt(1)).toList())
          .isEqualTo(IntStream.rangeClosed(1, ROWS).boxed().toList());
      assertThat(times(rows)).isEqualTo(times(events.select("ts").collectAsList()));
    }
    System.out.println("ties are intact");
  }

  private static List<Timestamp> times(List<Row> rows) {
    return rows.stream().map(row -> row.getTimestamp(0)).sorted().toList();
  }

  private static void killAnExecutor(SparkSession spark, String query) {
    String name = query + "-between";
    Tripwire.after(spark.range(0, 100, 1, 1).toDF(), functions.lit(true), name).count();
    assertThat(Tripwire.hasTripped(name)).isTrue();
  }
}
