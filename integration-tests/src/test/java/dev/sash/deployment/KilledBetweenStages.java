package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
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
    for (FaultQuery query : List.of(FaultQuery.SPREAD, FaultQuery.HOT_KEY)) {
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

  /** All keys tie, and the rows come out of a shuffle, in another order each time. */
  private static void numberTies(SparkSession spark, Dataset<Row> events) {
    Dataset<Row> numbered =
        events
            .repartition(6, functions.col("key"))
            .selectExpr("ts", "row_number() OVER (ORDER BY 1)");
    List<Row> before = numbered.collectAsList();
    assertThat(before.stream().map(row -> row.getInt(1)).toList())
        .isEqualTo(IntStream.rangeClosed(1, ROWS).boxed().toList());
    assertThat(Plans.executed(numbered)).contains("SashSpread");
    killAnExecutor(spark, "ties");
    assertThat(numbered.collectAsList()).isEqualTo(before);
    System.out.println("ties are intact");
  }

  private static void killAnExecutor(SparkSession spark, String query) {
    String name = query + "-between";
    Tripwire.after(spark.range(0, 100, 1, 1).toDF(), functions.lit(true), name).count();
    assertThat(Tripwire.hasTripped(name)).isTrue();
  }
}
