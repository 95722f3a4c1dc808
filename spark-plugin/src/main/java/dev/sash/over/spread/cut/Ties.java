package dev.sash.over.spread.cut;

/** How rows with equal ORDER BY keys may be divided. Each is stricter than the one before. */
public enum Ties {
  ANYWHERE,

  /** Only a large group, and into segments that hold no other rows. */
  LARGE_GROUPS,

  NEVER
}
