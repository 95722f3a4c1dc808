package dev.sash.benchmarks;

import dev.sash.catalyst.error.Errors;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.runtime.StreamingQueryWrapper;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.StreamingQueryProgress;

/**
 * The timed micro-batches of a stream.
 *
 * @param milliseconds the median, with the batch's state, watermark and logs
 * @param digests of each batch's output
 */
record MicroBatches(double milliseconds, List<Row> digests) {
  private static final MicroBatches SKIPPED = new MicroBatches(Double.NaN, List.of());
  private static final long POLL_MILLISECONDS = 200;

  /** Consecutive numbers in the column {@code value}. */
  static Dataset<Row> numbers(SparkSession spark, int rowsPerBatch) {
    return spark
        .readStream()
        .format("rate-micro-batch")
        .option("rowsPerBatch", rowsPerBatch)
        .option("numPartitions", 2)
        .load();
  }

  /** With Sash on, the stream's plan must hold the evidence. */
  static MicroBatches time(
      Bench bench,
      Workload workload,
      Engine engine,
      String evidence,
      int warmUpBatches,
      Function<SparkSession, Dataset<Row>> stream) {
    if (!bench.options().wants(workload, engine.name())) {
      return SKIPPED;
    }
    int timed = 2 * bench.options().runs - 1;
    Run run = run(stream.apply(Inputs.session(engine)), warmUpBatches + timed);
    try {
      Checks.plan(run.plan(), engine, evidence);
    } catch (Checks.Failure failure) {
      bench.report().fail(workload.name() + " on " + engine.name() + ": " + failure.getMessage());
      return SKIPPED;
    }
    List<StreamingQueryProgress> batches =
        run.batches().stream().skip(warmUpBatches).limit(timed).toList();
    double median =
        batches.stream()
            .mapToLong(StreamingQueryProgress::batchDuration)
            .sorted()
            .toArray()[timed / 2];
    bench.report().time(workload.name(), engine.name(), median);
    return new MicroBatches(
        median, batches.stream().map(batch -> batch.observedMetrics().get("digest")).toList());
  }

  /** How many times as fast as a run that must have given the same output. */
  double speedOver(MicroBatches other, Report report) {
    double speed = other.milliseconds / milliseconds;
    if (!Double.isNaN(speed) && !digests.equals(other.digests)) {
      report.fail("a stream: it gave " + digests + ", not " + other.digests);
      return Double.NaN;
    }
    return speed;
  }

  private record Run(List<StreamingQueryProgress> batches, String plan) {}

  private static Run run(Dataset<Row> stream, int batches) {
    SparkSession spark = stream.sparkSession();
    spark.conf().set("spark.sql.streaming.forceDeleteTempCheckpointLocation", true);
    try {
      StreamingQuery query =
          stream
              .observe("digest", functions.expr("struct(count(*), sum(hash(*)))"))
              .writeStream()
              .format("noop")
              .start();
      while (query.recentProgress().length < batches) {
        query.awaitTermination(POLL_MILLISECONDS);
      }
      String plan = ((StreamingQueryWrapper) query).explainInternal(false);
      // Spark logs the batch that a stop interrupts as an error.
      spark.sparkContext().setLogLevel("OFF");
      query.stop();
      Thread.sleep(POLL_MILLISECONDS);
      spark.sparkContext().setLogLevel("ERROR");
      return new Run(List.of(query.recentProgress()), plan);
    } catch (TimeoutException | StreamingQueryException | InterruptedException failure) {
      throw Errors.unchecked(failure);
    }
  }
}
