package dev.sash.pattern.match;

import dev.sash.sliding.PagedRecords;
import dev.sash.sliding.Pages;
import java.util.List;

/**
 * The rows of the trail that some variables took. It catches up with the trail when it is asked.
 */
public final class Members {
  private final Trail trail;
  private final boolean hasAll;
  private final boolean[] states;
  private final PagedRecords.Cursor depths;
  private long count;
  private long scanned;
  private long version;

  /** The last answer for a part of the trail. The next is near it. */
  private long partial;

  Members(Trail trail, Automaton automaton, List<String> variables, Pages pages) {
    this.trail = trail;
    hasAll = variables.isEmpty();
    states = new boolean[automaton.size()];
    automaton.statesOf(variables).forEach(state -> states[state] = true);
    depths = new PagedRecords(pages, 1).cursor(true);
  }

  /** How many there are among the trail's first rows. */
  public long countAmong(long rows) {
    if (hasAll || rows == 0) {
      return rows;
    } else if (version != trail.version() || scanned != trail.length()) {
      catchUp();
    }
    if (rows == scanned) {
      return count;
    }
    while (partial < count && depth(partial) < rows) {
      partial++;
    }
    while (partial > 0 && depth(partial - 1) >= rows) {
      partial--;
    }
    return partial;
  }

  /** The index must be less than the last count. */
  public long depth(long index) {
    return hasAll ? index : depths.get(index, 0);
  }

  private void catchUp() {
    scanned = trail.unchangedSince(version);
    version = trail.version();
    count = scanned == 0 ? 0 : count;
    while (count > 0 && depth(count - 1) >= scanned) {
      count--;
    }
    partial = Math.min(partial, count);
    for (; scanned < trail.length(); scanned++) {
      if (states[trail.state(scanned)]) {
        int offset = depths.seek(count++);
        depths.words()[offset] = scanned;
      }
    }
  }
}
