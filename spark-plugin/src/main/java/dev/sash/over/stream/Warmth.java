package dev.sash.over.stream;

/** Whether a column of a window's output is null for want of rows from before a restart. */
enum Warmth {
  /** It never was. */
  WHOLE,
  /** It was, and has its values by now. */
  WARM,
  /** It still may be. */
  COLD
}
