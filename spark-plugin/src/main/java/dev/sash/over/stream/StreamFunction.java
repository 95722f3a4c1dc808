package dev.sash.over.stream;

import org.jspecify.annotations.Nullable;

/** Evaluates calls for each row of a key in turn. What must last, it keeps in cells. */
interface StreamFunction {
  /**
   * Writes the calls' values for a row. Frames are half-open, and their ends only move forward. It
   * may read from the previous frame's start on, or from its end if frames only grow.
   */
  void evaluate(long row, long start, long end, @Nullable Object[] output);
}
