package dev.sash.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;

/** The fixtures in {@code resources/checkpoints}. */
public final class StoredCheckpoints {
  private StoredCheckpoints() {}

  /** Gives a checkpoint the manifest of a fixture such as {@code gap-fills-2.json}. */
  public static void putManifest(String name, Path checkpoint) throws IOException {
    Path manifest = checkpoint.resolve("sash/" + name.replaceFirst("-\\d.*", ".json"));
    Files.deleteIfExists(manifest.resolveSibling("." + manifest.getFileName() + ".crc"));
    try (InputStream fixture =
        requireNonNull(StoredCheckpoints.class.getResourceAsStream("/checkpoints/" + name))) {
      Files.write(manifest, fixture.readAllBytes());
    }
  }

  /**
   * Runs the next micro-batch of a query over {@code events}, whose columns come from a counter,
   * {@code value}.
   */
  @SuppressWarnings("deprecation") // No other trigger stops this endless source after one batch.
  public static List<Row> runOneBatch(
      SparkSession spark, int rows, String[] columns, String delay, String sql, Path checkpoint)
      throws Exception {
    Dataset<Row> numbers =
        spark.readStream().format("rate-micro-batch").option("rowsPerBatch", rows).load();
    numbers.selectExpr(columns).withWatermark("ts", delay).createOrReplaceTempView("events");
    List<Row> output = new ArrayList<>();
    VoidFunction2<Dataset<Row>, Long> collect = (batch, id) -> output.addAll(batch.collectAsList());
    DataStreamWriter<Row> writer = spark.sql(sql).writeStream().foreachBatch(collect);
    writer.option("checkpointLocation", checkpoint.toString()).trigger(Trigger.Once());
    writer.start().awaitTermination();
    return output;
  }

  public static void unzip(String name, Path folder) throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(
            requireNonNull(StoredCheckpoints.class.getResourceAsStream("/checkpoints/" + name)))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
        if (entry.getName().contains("_metadata/v2")) {
          // Spark records the whole path of the state's schema.
          String moved = Matcher.quoteReplacement(folder.toUri() + "state/");
          Files.writeString(file, Files.readString(file).replaceAll("file:[^\"]*/state/", moved));
        }
      }
    }
  }
}
