package dev.sash.over.frame;

/** Which rows around the current one a frame leaves out. */
public enum Exclusion {
  NO_OTHERS,
  CURRENT_ROW,
  /** The current row and its peers. */
  GROUP,
  /** The peers, but not the row itself. */
  TIES;

  /** What follows EXCLUDE. */
  public String sql() {
    return name().replace('_', ' ');
  }
}
