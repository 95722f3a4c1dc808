package dev.sash.over.stream;

/**
 * How far back a call reads. That is what it needs of the stored rows, and what it makes a key
 * keep.
 *
 * @param leastMicros the time before a row that it surely reads, or negative
 * @param mostMicros and that it may read, which is more for months, or days in some zones
 * @param rows how many rows before it
 * @param history whether its state sums up all the rows of the partition
 * @param keepsKey whether a key stays until the idle key timeout
 * @param waits whether a row may stay after the watermark has passed it
 * @param waitsForRows whether it may then be parted from the rows of its time
 */
record Reach(
    long leastMicros,
    long mostMicros,
    long rows,
    boolean history,
    boolean keepsKey,
    boolean waits,
    boolean waitsForRows) {
  /** That of a column which is only passed on. */
  static final Reach NONE = new Reach(-1, -1, 0, false, false, false, false);

  static Reach of(Extent extent, StreamMethod method) {
    boolean waits = extent.longestWait(Extent.UNBOUNDED) > 0;
    boolean history = needsHistory(extent, method);
    long least = -1;
    long most = -1;
    if (extent instanceof Extent.Range range && range.lower() != null) {
      least = -range.lower().most();
      most = -range.lower().least();
    } else if (extent instanceof Extent.Neighbours neighbours) {
      most = neighbours.maxGap();
    }
    long rows =
        !history && extent instanceof Extent.Rows offsets ? Math.max(0, -offsets.lower()) : 0;
    return new Reach(
        least,
        most,
        rows,
        history,
        !extent.isBounded(),
        waits,
        waits && !(extent instanceof Extent.Range));
  }

  static boolean needsHistory(Extent extent, StreamMethod method) {
    return extent.onlyGrows() || method == StreamMethod.RANK;
  }

  /** Whether it reads a row that may have come out before the current one. */
  boolean looksBack(boolean peersMayBeParted) {
    return history || rows > 0 || mostMicros > 0 || (mostMicros == 0 && peersMayBeParted);
  }

  /** Whether a key that keeps rows for this call has all that the other reads. */
  boolean covers(Reach other) {
    if (other.history) {
      return false;
    }
    return other.rows > 0
        ? rows >= other.rows
        : leastMicros >= other.mostMicros
            || (leastMicros == other.leastMicros
                && mostMicros == other.mostMicros
                && leastMicros >= 0);
  }
}
