package dev.sash.stream;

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
  record Content(int format, List<ManifestEntry> calls) {}

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  private final SparkSession session;
  private final FileSystem files;
  private final Path checkpoint;
  private final String name;
  private final Path path;

  /** Release 0.1.0 wrote this and then renamed it, so after a crash only this one may exist. */
  private final Path replacement;

  ManifestFile(SparkSession session, Path checkpoint, String kind) throws IOException {
    this.session = session;
    this.files = checkpoint.getFileSystem(session.sessionState().newHadoopConf());
    this.checkpoint = checkpoint;
    this.name = "sash/" + kind + ".json";
    this.path = new Path(checkpoint, name);
    this.replacement = path.suffix(".next");
  }

  /** Until a micro-batch commits there is no state, and the query may change freely. */
  boolean hasState() throws IOException {
    Path commits = new Path(checkpoint, "commits");
    return files.exists(commits)
        && files.listStatus(commits, file -> file.getName().matches("\\d+")).length > 0;
  }

  boolean exists() throws IOException {
    return files.exists(path) || files.exists(replacement);
  }

  Content read(int latestFormat) throws IOException {
    String cause;
    try (InputStream in = files.open(files.exists(path) ? path : replacement)) {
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
    CheckpointFiles.writeAtomically(
        session, path, JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(content));
  }

  void delete() throws IOException {
    files.delete(replacement, false);
    files.delete(path, false);
  }

  RuntimeException refusal(String problem) {
    return Errors.analysis(
        Condition.CHECKPOINT_MISMATCH,
        "Cannot resume from %s. %s The checkpoint is unchanged: undo the change, or use a new one."
            .formatted(checkpoint, problem));
  }
}
