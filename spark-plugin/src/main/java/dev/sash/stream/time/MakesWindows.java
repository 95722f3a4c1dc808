package dev.sash.stream.time;

/** An expression that makes time windows of Sash's. Spark's own have one length and one slide. */
public interface MakesWindows {
  /** Whether windows come in one order by their starts and by their ends, with the same ties. */
  boolean startsFollowEnds();

  boolean hasOneLength();
}
