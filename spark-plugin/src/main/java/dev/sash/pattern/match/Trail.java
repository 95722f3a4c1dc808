package dev.sash.pattern.match;

import dev.sash.pattern.match.Automaton.State;
import dev.sash.sliding.PagedRecords;
import dev.sash.sliding.Pages;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of the match so far, by their depth: how many rows of the match come before them. */
public final class Trail {
  private static final int MOVE = 0;
  private static final int VERSION = 1;

  private final Automaton automaton;
  private final Pages pages;
  private final PagedRecords.Cursor rows;
  private final Map<List<String>, Members> members = new HashMap<>();
  private long start;
  private long length;
  private long version;

  Trail(Automaton automaton, Pages pages) {
    this.automaton = automaton;
    this.pages = pages;
    this.rows = new PagedRecords(pages, 2).cursor(true);
  }

  /** The position in the partition of its first row. */
  public long start() {
    return start;
  }

  public long length() {
    return length;
  }

  public int variable(long depth) {
    return stateAt(depth).variable();
  }

  public boolean isExcluded(long depth) {
    return stateAt(depth).excluded();
  }

  /** The rows of these variables, or of all if none is named. */
  public Members of(List<String> variables) {
    return members.computeIfAbsent(variables, names -> new Members(this, automaton, names, pages));
  }

  /** Rises whenever a row is taken. */
  public long version() {
    return version;
  }

  /** How many of its first rows it has had ever since that version. */
  public long unchangedSince(long earlier) {
    if (earlier == version) {
      return length;
    }
    long unchanged = length;
    while (unchanged > 0 && rows.get(unchanged - 1, VERSION) > earlier) {
      unchanged--;
    }
    return unchanged;
  }

  void restart(long position) {
    start = position;
    length = 0;
  }

  /** Takes a row into a state. If it is given back, the search goes on at that move. */
  void push(int state, int nextMove) {
    int offset = rows.seek(length++);
    long[] words = rows.words();
    words[offset + MOVE] = (long) nextMove << Integer.SIZE | state;
    words[offset + VERSION] = ++version;
  }

  /** Gives the last row back, and returns the move at which to go on. */
  int pop() {
    return (int) (rows.get(--length, MOVE) >>> Integer.SIZE);
  }

  int state(long depth) {
    return (int) rows.get(depth, MOVE);
  }

  private State stateAt(long depth) {
    return automaton.state(state(depth));
  }
}
