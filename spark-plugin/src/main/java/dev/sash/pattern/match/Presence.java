package dev.sash.pattern.match;

/** Whether a partition has a row at some position. */
public enum Presence {
  PRESENT,

  /** The partition ends before it. */
  ABSENT,

  /** A stream may yet bring one. */
  UNKNOWN
}
