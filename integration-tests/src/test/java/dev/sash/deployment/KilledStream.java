package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/**
 * An application that loses a JVM once in each of its streams, in the middle of a micro-batch that
 * has state behind it and output half written. On a cluster that is an executor. In local mode it
 * is the driver, and each start resumes from the checkpoints, the last with a changed query.
 */
public final class KilledStream {
  static final List<FaultQuery> STREAMS =
      List.of(
          FaultQuery.SLICES,
          FaultQuery.DAYS,
          FaultQuery.GAPS,
          FaultQuery.JOINS,
          FaultQuery.FUNCTION,
          FaultQuery.PATTERN,
          FaultQuery.FRAMES);

  private static final int FILES = 5;
  private static final int ROWS_IN_FILE = 4000;

  private KilledStream() {}

  public static void main(String[] arguments) throws Exception {
    SparkSession spark = FaultQuery.session();
    if (!Files.exists(Path.of("input"))) {
      for (long file = 0; file < FILES; file++) {
        Dataset<Row> events =
            FaultQuery.events(spark, file * ROWS_IN_FILE, (file + 1) * ROWS_IN_FILE);
        events.coalesce(1).write().mode("append").parquet("input");
      }
    }
    spark
        .readStream()
        .schema(FaultQuery.events(spark, 0, 1).schema())
        .option("maxFilesPerTrigger", 1)
        .parquet("input")
        .withWatermark("ts", "30 minutes")
        .createOrReplaceTempView("events");

    for (FaultQuery query : STREAMS) {
      boolean resuming = Tripwire.hasTripped(query.name());
      Path commits = Path.of(query.output("disturbed") + "-checkpoint", "commits");
      assertThat(Files.exists(commits.resolve("0"))).isEqualTo(resuming);
      FaultQuery now =
          resuming && query.equals(FaultQuery.FRAMES) ? FaultQuery.CHANGED_FRAMES : query;
      run(query, now.disturbed(spark), "disturbed");
    }
    for (FaultQuery query : STREAMS) {
      run(query, spark.sql(query.sql()), "undisturbed").explain();
      query.checkOutput(spark);
    }
    checkAgainstTheBatch(spark, FaultQuery.FRAMES);
    spark.stop();
  }

  /** The stream has given every row but those that the last watermark still holds. */
  private static void checkAgainstTheBatch(SparkSession spark, FaultQuery query) {
    spark.read().parquet("input").createOrReplaceTempView("events");
    Dataset<Row> streamed = spark.read().parquet(query.output("disturbed"));
    Column reached = functions.col("time").leq(streamed.agg(functions.max("time")).first().get(0));
    assertThat(streamed.collectAsList().stream().map(Row::toString).sorted().toList())
        .hasSizeGreaterThan((FILES - 1) * ROWS_IN_FILE)
        .isEqualTo(
            spark.sql(query.sql()).where(reached).collectAsList().stream()
                .map(Row::toString)
                .sorted()
                .toList());
  }

  private static StreamingQuery run(FaultQuery query, Dataset<Row> stream, String run)
      throws Exception {
    // Time windows keep Spark's default, so that both stores are tested.
    String store =
        List.of(FaultQuery.SLICES, FaultQuery.DAYS).contains(query) ? "HDFSBacked" : "RocksDB";
    stream
        .sparkSession()
        .conf()
        .set(
            "spark.sql.streaming.stateStore.providerClass",
            "org.apache.spark.sql.execution.streaming.state." + store + "StateStoreProvider");
    StreamingQuery running =
        stream
            .writeStream()
            .option("checkpointLocation", query.output(run) + "-checkpoint")
            .trigger(Trigger.AvailableNow())
            .format("parquet")
            .start(query.output(run));
    running.awaitTermination();
    return running;
  }
}
