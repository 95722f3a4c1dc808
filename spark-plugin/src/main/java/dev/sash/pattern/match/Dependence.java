package dev.sash.pattern.match;

/** What a condition's value depends on, besides its row's place in the partition. */
public enum Dependence {
  NONE,

  /** The row at which the match starts. */
  START,

  /** Which variable took which row. */
  VARIABLES
}
