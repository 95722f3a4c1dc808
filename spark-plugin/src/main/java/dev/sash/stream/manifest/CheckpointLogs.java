package dev.sash.stream.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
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

  /**
   * Removes the state that an unfinished micro-batch wrote. Spark takes it that a second attempt
   * writes the same, and on some file systems keeps the first one's files.
   */
  public void discardUnfinishedState() throws IOException {
    long unfinished = lastBatch().orElse(-1) + 1;
    Path state = new Path(checkpoint, "state");
    if (!files.exists(offsets(unfinished)) || !files.exists(state)) {
      return;
    }
    for (FileStatus operator : files.listStatus(state)) {
      for (FileStatus partition :
          files.listStatus(operator.getPath(), path -> path.getName().matches("\\d+"))) {
        // A micro-batch writes the version after its own number.
        for (String kind : List.of(".zip", ".zip.crc", ".changelog", ".changelog.crc")) {
          files.delete(new Path(partition.getPath(), (unfinished + 1) + kind), false);
        }
      }
    }
  }

  private String[] lines(Path file) throws IOException {
    try (InputStream in = files.open(file)) {
      return new String(in.readAllBytes(), UTF_8).split("\n", -1);
    }
  }
}
