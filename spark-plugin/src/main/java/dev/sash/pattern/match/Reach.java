package dev.sash.pattern.match;

/** Which rows a match may take, given the partition's end and WITHIN. */
final class Reach {
  /** What lies at a position. */
  enum Ahead {
    ROW,

    /** A row that is too late. */
    LATE_ROW,
    END,

    /** Nothing yet, and a row may still come in time. */
    OPEN,

    /** Nothing yet, and any row will be too late. */
    CLOSED
  }

  private final Subject subject;
  private long deadline;

  /** The rows from the match's start up to here are known to be in time. */
  private long end;

  Reach(Subject subject) {
    this.subject = subject;
  }

  void restartAt(long position) {
    end = position;
    deadline = Long.MIN_VALUE;
  }

  /** Says whether it reaches as far as before. A month after a later day may be earlier. */
  boolean advanceTo(long start) {
    long before = deadline;
    deadline = subject.deadline(start);
    end = deadline < before ? start : Math.max(end, start);
    return deadline >= before;
  }

  long deadline() {
    return deadline;
  }

  long end() {
    return end;
  }

  Ahead at(long position) {
    if (position < end) {
      return Ahead.ROW;
    }
    Presence presence = subject.presence(position);
    if (presence == Presence.ABSENT) {
      return Ahead.END;
    } else if (presence == Presence.UNKNOWN) {
      return subject.horizon() < deadline ? Ahead.OPEN : Ahead.CLOSED;
    } else if (deadline != Long.MAX_VALUE && subject.time(position) > deadline) {
      return Ahead.LATE_ROW;
    }
    end = position + 1;
    return Ahead.ROW;
  }
}
