package dev.sash.over.spread;

/** How rows with equal ORDER BY keys may be divided. Each is stricter than the one before. */
enum Ties {
  ANYWHERE,

  /** Only a large group, and into segments that hold no other rows. */
  LARGE_GROUPS,

  NEVER;

  /** The stricter of the two. */
  Ties and(Ties other) {
    return compareTo(other) < 0 ? other : this;
  }
}
