package dev.sash.stream.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** What Spark's own logs in a checkpoint say. */
public record CheckpointLogs(FileSystem files, Path checkpoint) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String WATERMARK = "batchWatermarkMs";

  /** An entry of the offset log has its version, this line, and then the sources' offsets. */
  private static final int METADATA = 1;

  public static CheckpointLogs of(SparkSession session, Path checkpoint) throws IOException {
    return new CheckpointLogs(
        checkpoint.getFileSystem(session.sessionState().newHadoopConf()), checkpoint);
  }

  /** The last micro-batch that committed. */
  public OptionalLong lastBatch() throws IOException {
    Path commits = new Path(checkpoint, "commits");
    return files.exists(commits)
        ? Arrays.stream(files.listStatus(commits, file -> file.getName().matches("\\d+")))
            .mapToLong(file -> Long.parseLong(file.getPath().getName()))
            .max()
        : OptionalLong.empty();
  }

  public Path offsets(long batch) {
    return new Path(checkpoint, "offsets/" + batch);
  }

  /** In microseconds. */
  public long watermark(long batch) throws IOException {
    return TimeUnit.MILLISECONDS.toMicros(
        JSON.readTree(lines(offsets(batch))[METADATA]).path(WATERMARK).asLong());
  }

  /** The text of a micro-batch's entry, had it started with this watermark. */
  public String withWatermark(long batch, long micros) throws IOException {
    String[] lines = lines(offsets(batch));
    ObjectNode metadata = (ObjectNode) JSON.readTree(lines[METADATA]);
    lines[METADATA] = metadata.put(WATERMARK, TimeUnit.MICROSECONDS.toMillis(micros)).toString();
    return String.join("\n", lines);
  }

  private String[] lines(Path file) throws IOException {
    try (InputStream in = files.open(file)) {
      return new String(in.readAllBytes(), UTF_8).split("\n", -1);
    }
  }
}
