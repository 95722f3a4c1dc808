package dev.sash.pattern.match;

/** Whether a condition holds on a row, or a match starts there. */
public enum Verdict {
  YES,
  NO,

  /** It depends on a row that may yet come. */
  UNDECIDED
}
