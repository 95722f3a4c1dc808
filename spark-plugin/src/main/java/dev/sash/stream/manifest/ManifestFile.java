package dev.sash.stream.manifest;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.shim.CheckpointFiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** One manifest in a checkpoint's {@code sash} folder. */
final class ManifestFile {
  /** See {@link ManifestCheck#closedTime}. Most manifests have none, and leave the field out. */
  record Content(
      int format,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) long closedTime,
      List<ManifestEntry> calls) {}

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  private final SparkSession session;
  private final CheckpointLogs logs;
  private final FileSystem files;
  private final Path checkpoint;
  private final String name;
  private final Path path;

  /** Not every file system renames over a file, so for a moment only this one may exist. */
  private final Path standIn;

  ManifestFile(SparkSession session, Path checkpoint, String kind) throws IOException {
    this.session = session;
    this.logs = CheckpointLogs.of(session, checkpoint);
    this.files = logs.files();
    this.checkpoint = checkpoint;
    this.name = "sash/" + kind + ".json";
    this.path = new Path(checkpoint, name);
    this.standIn = path.suffix(".next");
  }

  /** Until a micro-batch commits there is no state, and the query may change freely. */
  boolean hasState() throws IOException {
    return logs.lastBatch().isPresent();
  }

  /** That of the last micro-batch that committed, in microseconds. */
  long watermark() throws IOException {
    return logs.watermark(lastBatch());
  }

  long lastBatch() throws IOException {
    return logs.lastBatch().orElseThrow();
  }

  boolean hasUnfinishedBatch() throws IOException {
    return UnfinishedBatch.in(logs).isPresent();
  }

  boolean exists() throws IOException {
    return files.exists(path) || files.exists(standIn);
  }

  Content read(int latestFormat) throws IOException {
    String cause;
    try (InputStream in = files.open(files.exists(path) ? path : standIn)) {
      JsonNode tree = JSON.readTree(in);
      int format = tree.path("format").asInt();
      if (format >= 1 && format <= latestFormat) {
        return JSON.treeToValue(tree, Content.class);
      }
      cause = format > latestFormat ? "a later release wrote it" : "it has no format number";
    } catch (JsonProcessingException damage) {
      cause = "it is damaged (" + damage.getOriginalMessage() + ")";
    }
    throw refusal("Sash cannot read its %s: %s.".formatted(name, cause));
  }

  void write(Content content) throws IOException {
    if (files.exists(path)) {
      files.delete(standIn, false);
      files.rename(path, standIn);
    }
    CheckpointFiles.createAtomically(
        session, path, JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(content));
    files.delete(standIn, false);
  }

  void delete() throws IOException {
    files.delete(standIn, false);
    files.delete(path, false);
  }

  RuntimeException refusal(String problem) {
    return refusal(checkpoint, problem);
  }

  static RuntimeException refusal(Object checkpoint, String problem) {
    return Errors.analysis(
        Condition.CHECKPOINT_MISMATCH,
        "Cannot resume from %s. %s The checkpoint is unchanged: undo the change, or use a new one."
            .formatted(checkpoint, problem));
  }
}
