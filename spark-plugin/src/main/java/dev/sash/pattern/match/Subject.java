package dev.sash.pattern.match;

/** The rows of a partition, as the matcher sees them. */
public interface Subject {
  Presence presence(long position);

  /**
   * Tries the variable's condition on a row, which is the trail's last. A condition that reads the
   * trail says so through {@link Matcher#dependOn}.
   */
  Verdict test(int variable, long position);

  /** Whether any condition may read the trail. If none does, rows may be tested apart from it. */
  boolean readsTrail();

  /** What WITHIN measures. It never falls from one row to the next. */
  long time(long position);

  /** The latest time of a match that starts at this row, or the greatest long without WITHIN. */
  long deadline(long start);

  /** Every row up to this time has come. */
  long horizon();

  /** The error for a search that this variable's condition has made too long. */
  RuntimeException tooManySteps(int variable);
}
