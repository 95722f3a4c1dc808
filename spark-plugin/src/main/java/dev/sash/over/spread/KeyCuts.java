package dev.sash.over.spread;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * The segments of one partition key. Starts and spans count from the key's first segment.
 *
 * @param row any sampled row of the key
 * @param cuts the least row of each segment but the first
 * @param starts the segments with which a task may start
 * @param spans the groups of peers that are divided. A task has rows of one, or of none.
 */
record KeyCuts(
    UnsafeRow row, int firstSegment, List<UnsafeRow> cuts, List<Integer> starts, List<Span> spans)
    implements Serializable {
  /** The segments from {@code from} to before {@code to}, whose rows are all peers. */
  public record Span(int from, int to) implements Serializable {}

  public int endSegment() {
    return firstSegment + cuts.size() + 1;
  }

  /** Whether a task must start with this segment. */
  public boolean isEdgeOfSpan(int segment) {
    return spans.stream().anyMatch(span -> segment == span.from() || segment == span.to());
  }
}
