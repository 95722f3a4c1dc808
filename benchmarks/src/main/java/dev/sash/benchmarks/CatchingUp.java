package dev.sash.benchmarks;

import dev.sash.catalyst.error.Errors;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** A new stream over the history of the flights, from Parquet to Parquet, beside the table. */
final class CatchingUp {
  static final Workload THREE =
      features("catch-up", "max(delay) OVER day, avg(delay) OVER day, count(*) OVER day");

  static final Workload THIRTY =
      features(
          "catch-up-30-features",
          Stream.of("hour", "day", "week")
              .flatMap(
                  frame ->
                      Stream.of(
                              "count(*)",
                              "sum(delay)",
                              "avg(delay)",
                              "min(delay)",
                              "max(delay)",
                              "stddev(delay)",
                              "count_if(delay > 15)",
                              "sum(distance)",
                              "max(distance)",
                              "count(DISTINCT destination)")
                          .map(call -> call + " OVER " + frame))
              .collect(Collectors.joining(", ")));

  private CatchingUp() {}

  static void run(Bench bench) {
    if (bench.options().flights.isEmpty()) {
      return;
    }
    Job stream = stream(bench, THREE, Engine.SASH);
    Job table = table(bench, THREE, Engine.SASH);
    bench.timeInTurns(stream, table);
    bench.within(stream, table, 2.5);
    Engine many = Engine.SASH.withPartitions(200);
    bench.time(table(bench, THIRTY, many));
    bench.time(stream(bench, THIRTY, many));
  }

  private static Workload features(String name, String calls) {
    String[] each = calls.split(", ", -1);
    String window = "%s AS (PARTITION BY origin ORDER BY ts RANGE INTERVAL %s PRECEDING)";
    return new Workload(
        name,
        "SELECT origin, ts, %s FROM flights WINDOW %s, %s, %s"
            .formatted(
                IntStream.range(0, each.length)
                    .mapToObj(call -> each[call] + " AS f" + call)
                    .collect(Collectors.joining(", ")),
                window.formatted("hour", "1 HOUR"),
                window.formatted("day", "1 DAY"),
                window.formatted("week", "7 DAYS")));
  }

  static Job table(Bench bench, Workload workload, Engine engine) {
    return job(
        bench,
        workload,
        engine,
        "table",
        spark -> {
          timed(spark.table("flights")).createOrReplaceTempView("flights");
          Bench.write(spark.sql(workload.sql()), bench.inputs().output("table"));
        });
  }

  static Job stream(Bench bench, Workload workload, Engine engine) {
    return job(
        bench,
        workload,
        engine,
        "stream",
        spark -> {
          Path folder = bench.inputs().output("stream");
          FileUtils.deleteQuietly(folder.toFile());
          Dataset<Row> table = spark.table("flights");
          long rows = table.count();
          // A file stream takes a folder or a pattern, but no plain file.
          Dataset<Row> source =
              spark
                  .readStream()
                  .schema(table.schema())
                  .parquet(bench.options().flights.orElseThrow() + "*");
          timed(source).withWatermark("ts", "1 minute").createOrReplaceTempView("flights");
          String output = folder.resolve("rows").toString();
          try {
            spark
                .sql(workload.sql())
                .writeStream()
                .option("checkpointLocation", folder.resolve("checkpoint").toString())
                .trigger(Trigger.AvailableNow())
                .start(output)
                .awaitTermination();
          } catch (StreamingQueryException failure) {
            throw Errors.unchecked(failure);
          }
          long given = spark.read().parquet(output).count();
          // Only the last minute's rows still wait.
          if (given > rows || given < rows * 0.999) {
            bench.report().fail("%s gave %d of %d rows".formatted(workload.name(), given, rows));
          }
        });
  }

  private static Job job(
      Bench bench, Workload workload, Engine engine, String name, Consumer<SparkSession> run) {
    return new Job(
        workload.named(workload.name() + "-" + name),
        engine.name(),
        () -> new Job.Work(() -> run.accept(bench.inputs().session(engine, workload)), Double.NaN));
  }

  private static Dataset<Row> timed(Dataset<Row> flights) {
    return flights.selectExpr("origin", "destination", "timestamp(date) ts", "delay", "distance");
  }
}
