package dev.sash.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;

/** Sessions that know the relations of a workload. Tables are kept beside the report. */
final class Inputs {
  private final Options options;

  Inputs(Options options) {
    this.options = options;
  }

  /** A new session with the engine's settings. */
  static SparkSession session(Engine engine) {
    // Not on the builder, which would also set them in the session of the job before.
    SparkSession spark =
        SparkSession.builder().config("spark.ui.enabled", false).getOrCreate().newSession();
    SparkSession.setActiveSession(spark);
    spark.conf().set("spark.sql.shuffle.partitions", 2);
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    spark.conf().set(Engine.SWITCH, false);
    engine.settings().forEach(spark.conf()::set);
    return spark;
  }

  SparkSession session(Engine engine, Workload workload) {
    Map<String, Path> files = files(workload);
    SparkSession spark = session(engine);
    defineViews(spark, workload);
    files.forEach(
        (name, file) -> spark.read().parquet(file.toString()).createOrReplaceTempView(name));
    return spark;
  }

  /** The Parquet file or folder of each table that the workload reads. */
  Map<String, Path> files(Workload workload) {
    Map<String, Path> files = new HashMap<>();
    if (workload.reads("flights")) {
      files.put("flights", options.flights.orElseThrow());
    }
    Workloads.tables().entrySet().stream()
        .filter(table -> workload.reads(table.getKey()))
        .forEach(table -> files.put(table.getKey(), written(table.getKey(), table.getValue())));
    Tpcds tpcds = new Tpcds(folder().resolve("tpcds-" + options.tpcdsScale), options.tpcdsScale);
    files.putAll(tpcds.files(workload));
    return files;
  }

  /** The folder of a table, which is written first if need be. */
  Path written(String name, String sql) {
    // A changed definition gets a new folder.
    Path table = folder().resolve("%s-%08x".formatted(name, Objects.hash(sql, Workloads.views())));
    if (!Files.exists(table.resolve("_SUCCESS"))) {
      Bench.write(session(Engine.SPARK, new Workload(name, sql)).sql(sql), table);
    }
    return table;
  }

  /** Where a job may write, over what is there. */
  Path output(String name) {
    return folder().resolve("output-" + name);
  }

  private Path folder() {
    return options.report.resolveSibling("data");
  }

  private static void defineViews(SparkSession spark, Workload workload) {
    Workloads.views().entrySet().stream()
        .filter(view -> workload.reads(view.getKey()))
        .forEach(view -> spark.sql(view.getValue()).createOrReplaceTempView(view.getKey()));
  }
}
