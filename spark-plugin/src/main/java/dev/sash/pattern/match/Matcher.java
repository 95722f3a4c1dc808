package dev.sash.pattern.match;

import dev.sash.pattern.match.Automaton.State;
import dev.sash.pattern.match.Reach.Ahead;
import dev.sash.sliding.Pages;
import java.util.Arrays;

/**
 * Finds the preferred match at a row, by trying the automaton's moves in order and giving rows
 * back.
 *
 * <p>It remembers dead ends. One that no condition's reading of the match led to holds for every
 * later start, so such patterns take time linear in the rows. One that rests only on where the
 * match starts holds until the next start. The others are forgotten, and steps are counted.
 */
public final class Matcher {
  /** A search is allowed the steps of so many more rows than it has seen. */
  public static final int SPARE_ROWS = 50_000;

  /** The steps that a row of a match earns back. Matches that overlap are no waste. */
  private static final int STEPS_OF_MATCHED_ROW = 8;

  private final Automaton automaton;
  private final Subject subject;
  private final boolean readsTrail;
  private final long stepsPerRow;
  private final Trail trail;
  private final Reach reach;
  private final Frontier frontier;
  private final DeadEnds forAllStarts;
  private final DeadEnds forThisStart;

  /** Each variable's last verdict that depended on nothing, and its row. */
  private final Verdict[] verdicts;

  private final long[] testedRows;

  /**
   * What becomes of so many of the trail's first rows depends on its start, or on its variables.
   */
  private long restingOnStart;

  private long restingOnVariables;
  private boolean testDepends;
  private int lastDependent = -1;
  private long firstRow;
  private long credit;
  private long paidUpTo;

  public Matcher(Automaton automaton, Subject subject, Pages pages, int stepsPerRow) {
    this.automaton = automaton;
    this.subject = subject;
    this.readsTrail = subject.readsTrail();
    this.stepsPerRow = stepsPerRow;
    trail = new Trail(automaton, pages);
    reach = new Reach(subject);
    frontier = new Frontier(automaton, subject, reach);
    forAllStarts = new DeadEnds(automaton, pages);
    forThisStart = new DeadEnds(automaton, pages);
    verdicts = new Verdict[automaton.variables().size()];
    testedRows = new long[verdicts.length];
  }

  /** The match so far while a condition is tested, and the match once it is found. */
  public Trail trail() {
    return trail;
  }

  /** Turns to a partition with this first row, of which the matches before a position are known. */
  public void startPartition(long first, long position) {
    firstRow = first;
    reach.restartAt(position);
    frontier.clear();
    forAllStarts.restartAt(position);
    Arrays.fill(testedRows, -1);
    lastDependent = -1;
    credit = stepsPerRow * SPARE_ROWS;
    paidUpTo = position;
  }

  /** The row must be present, and later than that of the last call. */
  public Verdict matchAt(long start) {
    trail.restart(start);
    if (reach.advanceTo(start) && !frontier.mayLeadToMatch(start)) {
      forAllStarts.advanceTo(start);
    } else {
      forAllStarts.restartAt(start);
      frontier.clear();
    }
    if (!readsTrail) {
      return search();
    }
    forThisStart.restartAt(start);
    restingOnStart = 0;
    restingOnVariables = 0;
    earn();
    // What the rows behind it did not use cannot be spent on those ahead.
    credit = Math.min(credit, stepsPerRow * (SPARE_ROWS + Math.max(0, paidUpTo - start)));
    Verdict verdict = search();
    credit += STEPS_OF_MATCHED_ROW * trail.length();
    return verdict;
  }

  /** The latest time of a row that the last search could take. */
  public long deadline() {
    return reach.deadline();
  }

  /** For a condition that reads the trail. */
  public void dependOn(Dependence dependence) {
    if (dependence == Dependence.START) {
      restingOnStart = trail.length();
    } else if (dependence == Dependence.VARIABLES) {
      restingOnVariables = trail.length();
    }
    testDepends |= dependence != Dependence.NONE;
  }

  /** For a condition whose cost grows with the trail. */
  public void spend(long steps) {
    credit -= steps;
  }

  private Verdict search() {
    int initial = trail.start() == firstRow ? Automaton.AT_START : Automaton.FURTHER_ON;
    int state = initial;
    int move = 0;
    while (true) {
      long position = trail.start() + trail.length();
      int[] moves = automaton.state(state).moves();
      Ahead ahead =
          move > 0 || (moves.length > 0 && moves[0] == Automaton.ACCEPT)
              ? Ahead.ROW
              : reach.at(position);
      if (ahead != Ahead.ROW) {
        Verdict verdict = withoutRow(state, position, ahead);
        if (verdict != Verdict.NO) {
          return verdict;
        }
        move = moves.length;
      }
      Verdict taken = Verdict.NO;
      while (taken == Verdict.NO && move < moves.length) {
        int target = moves[move++];
        if (target == Automaton.ACCEPT) {
          return Verdict.YES;
        }
        taken = take(position, target, move);
      }
      if (taken == Verdict.YES) {
        state = moves[move - 1];
        move = 0;
      } else if (taken == Verdict.UNDECIDED || trail.length() == 0) {
        return taken;
      } else {
        remember(position - 1, state);
        move = giveBack();
        state = trail.length() == 0 ? initial : trail.state(trail.length() - 1);
      }
    }
  }

  private Verdict withoutRow(int number, long position, Ahead ahead) {
    State state = automaton.state(number);
    if (ahead == Ahead.END) {
      return state.acceptsAtEnd() ? Verdict.YES : Verdict.NO;
    } else if (ahead == Ahead.OPEN && state.takesRows()) {
      return Verdict.UNDECIDED;
    } else if (state.accepts()) {
      return Verdict.YES;
    } else if (ahead != Ahead.LATE_ROW && state.acceptsAtEnd()) {
      return Verdict.UNDECIDED;
    } else if (readsTrail) {
      restingOnStart = trail.length();
    } else if (state.takesRows()) {
      frontier.add(number, position);
    }
    return Verdict.NO;
  }

  /** Leaves the row on the trail if the answer is yes. */
  private Verdict take(long position, int state, int nextMove) {
    if (forAllStarts.contains(position, state)) {
      return Verdict.NO;
    } else if (readsTrail && forThisStart.contains(position, state)) {
      restingOnStart = trail.length();
      return Verdict.NO;
    }
    int variable = automaton.state(state).variable();
    trail.push(state, nextMove);
    Verdict verdict =
        testedRows[variable] == position ? verdicts[variable] : test(variable, position);
    if (readsTrail && --credit < 0) {
      renewCredit();
    }
    if (verdict != Verdict.YES) {
      giveBack();
    }
    return verdict;
  }

  private Verdict test(int variable, long position) {
    testDepends = false;
    Verdict verdict = subject.test(variable, position);
    if (testDepends) {
      lastDependent = variable;
    } else {
      verdicts[variable] = verdict;
      testedRows[variable] = position;
    }
    return verdict;
  }

  private void earn() {
    credit += stepsPerRow * Math.max(0, reach.end() - paidUpTo);
    paidUpTo = Math.max(paidUpTo, reach.end());
  }

  private void renewCredit() {
    earn();
    if (credit < 0 && lastDependent >= 0) {
      throw subject.tooManySteps(lastDependent);
    }
  }

  private void remember(long position, int state) {
    if (restingOnVariables < trail.length()) {
      (restingOnStart < trail.length() ? forAllStarts : forThisStart).add(position, state);
    }
  }

  private int giveBack() {
    int move = trail.pop();
    restingOnStart = Math.min(restingOnStart, trail.length());
    restingOnVariables = Math.min(restingOnVariables, trail.length());
    return move;
  }
}
