package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** An application that loses an executor, and its shuffle files, in each of its jobs. */
public final class KilledExecutor {
  private KilledExecutor() {}

  public static void main(String[] arguments) {
    SparkSession spark = FaultQuery.session();
    FaultQuery.events(spark, 0, 30_000).createOrReplaceTempView("events");
    for (FaultQuery query :
        List.of(
            FaultQuery.FRAMES,
            FaultQuery.TOP,
            FaultQuery.PATTERN,
            FaultQuery.SLICES,
            FaultQuery.SESSIONS,
            FaultQuery.GAPS,
            FaultQuery.JOINS,
            FaultQuery.FUNCTION)) {
      spark.sql(query.sql()).write().parquet(query.output("undisturbed"));
      Dataset<Row> disturbed = query.disturbed(spark);
      disturbed.write().parquet(query.output("disturbed"));
      query.checkOutput(spark);

      disturbed.queryExecution().toRdd(); // An adaptive plan is final once its shuffles have run.
      assertThat(Plans.executed(disturbed)).contains(query.evidence());
    }
    killWhilePacking(spark);
    spark.stop();
  }

  /** The other jobs lose their executor after the shuffle, and this one before it. */
  private static void killWhilePacking(SparkSession spark) {
    FaultQuery query = new FaultQuery("packing", "SashExchange", FaultQuery.FRAMES.sql());
    Dataset<Row> events = FaultQuery.events(spark, 0, 200_000);
    events.createOrReplaceTempView("events");
    spark.sql(query.sql()).write().parquet(query.output("undisturbed"));
    // By then the task has written blocks.
    Tripwire.after(events, functions.expr("ts > timestamp_seconds(170000 * 20)"), query.name())
        .createOrReplaceTempView("events");
    Dataset<Row> disturbed = spark.sql(query.sql());
    disturbed.write().parquet(query.output("disturbed"));
    query.checkOutput(spark);
    assertThat(Plans.executed(disturbed)).contains(query.evidence());
  }
}
