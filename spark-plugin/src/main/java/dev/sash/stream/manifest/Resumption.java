package dev.sash.stream.manifest;

import java.util.List;

/**
 * Where a stream goes on from.
 *
 * @param calls those whose state the checkpoint holds
 * @param nextBatch the first micro-batch that this run will commit
 * @param watermark that of the last one that committed, in microseconds
 */
public record Resumption(
    String checkpoint, List<ManifestEntry> calls, long nextBatch, long watermark) {
  /** A stream that has no state. */
  public static final Resumption NONE = new Resumption("", List.of(), 0, 0);

  /** Refuses to resume. */
  public RuntimeException refusal(String problem) {
    return ManifestFile.refusal(checkpoint, problem);
  }
}
