package dev.sash.pattern.match;

import dev.sash.pattern.match.Reach.Ahead;
import java.util.BitSet;

/**
 * The states in which searches were stopped by WITHIN. A later start reaches further, so their dead
 * ends hold for it only if no match lies beyond. Following these states over the new rows tells
 * that in one step for each, where searching again would take one for each row within reach.
 */
final class Frontier {
  private final Automaton automaton;
  private final Subject subject;
  private final Reach reach;
  private BitSet states = new BitSet();
  private BitSet following = new BitSet();

  /** The row that they all want next. */
  private long position;

  Frontier(Automaton automaton, Subject subject, Reach reach) {
    this.automaton = automaton;
    this.subject = subject;
    this.reach = reach;
  }

  void add(int state, long wanted) {
    states.set(state);
    position = wanted;
  }

  void clear() {
    states.clear();
  }

  /** Moves to the end of the reach, and says whether a match may lie on the way. */
  boolean mayLeadToMatch(long start) {
    if (position <= start) {
      states.clear();
    }
    while (!states.isEmpty()) {
      Ahead ahead = reach.at(position);
      if (ahead == Ahead.LATE_ROW) {
        return false;
      } else if (ahead != Ahead.ROW) {
        return ahead == Ahead.OPEN
            || states.stream().anyMatch(state -> automaton.state(state).acceptsAtEnd());
      } else if (!takeRow()) {
        return true;
      }
    }
    return false;
  }

  /** False if that may complete a match. */
  private boolean takeRow() {
    following.clear();
    for (int state = states.nextSetBit(0); state >= 0; state = states.nextSetBit(state + 1)) {
      for (int move : automaton.state(state).moves()) {
        Verdict verdict = following.get(move) ? Verdict.NO : test(move);
        if (verdict == Verdict.YES && !automaton.state(move).accepts()) {
          following.set(move);
        } else if (verdict != Verdict.NO) {
          return false;
        }
      }
    }
    BitSet taken = following;
    following = states;
    states = taken;
    position++;
    return true;
  }

  private Verdict test(int state) {
    try {
      return subject.test(automaton.state(state).variable(), position);
    } catch (Exception failure) {
      // It is an error only if the search itself comes here. Scala throws checked ones too.
      return Verdict.UNDECIDED;
    }
  }
}
