package dev.sash.pattern.match;

import dev.sash.pattern.match.Graph.Node;
import dev.sash.pattern.match.RowPattern.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A pattern as states, each of which is entered by taking a row for its variable. No move takes no
 * row, so a match's rows are also the stack of the search that found it.
 */
public final class Automaton {
  /** The greatest {@link RowPattern#size}. */
  public static final int MOST_STATES = 10_000;

  public static final int MOST_MOVES = 1_000_000;

  /** Stands last among a state's moves if the match may end there. */
  static final int ACCEPT = -1;

  /** The states before a match's first row: at the partition's first row, and at any other. */
  static final int AT_START = 0;

  static final int FURTHER_ON = 1;

  /**
   * A state's variable is -1 before the first row, and its depth the fewest rows that lead there.
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record State(int variable, boolean excluded, int depth, int[] moves, boolean acceptsAtEnd) {
    boolean accepts() {
      return moves.length > 0 && moves[moves.length - 1] == ACCEPT;
    }

    boolean takesRows() {
      return moves.length > 0 && moves[0] != ACCEPT;
    }
  }

  private final List<String> variables;
  private final State[] states;

  /** How many states have a move to each. Those before the first row count as one. */
  private final int[] ways;

  private Automaton(List<String> variables, List<State> found) {
    this.variables = variables;
    states = found.toArray(State[]::new);
    ways = new int[states.length];
    IntStream.concat(
            IntStream.concat(
                    Arrays.stream(states[AT_START].moves), Arrays.stream(states[FURTHER_ON].moves))
                .distinct(),
            found.stream().skip(2).flatMapToInt(state -> Arrays.stream(state.moves)))
        .filter(move -> move != ACCEPT)
        .forEach(move -> ways[move]++);
  }

  /** Variables are numbered as listed. Empty if it would have too many states or moves. */
  public static Optional<Automaton> of(RowPattern pattern, List<String> variables) {
    if (pattern.size() > MOST_STATES) {
      return Optional.empty();
    }
    Graph graph = new Graph(pattern);
    List<Node> nodes = new ArrayList<>(List.of(graph.entry, graph.entry));
    List<Integer> depths = new ArrayList<>(List.of(0, 0));
    Map<Node, Integer> numbers = new HashMap<>(Map.of(graph.end, ACCEPT));
    List<State> states = new ArrayList<>();
    long moveCount = 0;
    for (int number = 0; number < nodes.size() && moveCount <= MOST_MOVES; number++) {
      Node node = nodes.get(number);
      List<Node> next = graph.after(node, number == AT_START, false);
      for (Node target : next) {
        if (numbers.putIfAbsent(target, nodes.size()) == null) {
          nodes.add(target);
          depths.add(depths.get(number) + 1);
        }
      }
      moveCount += next.size();
      states.add(
          new State(
              node.step instanceof Variable variable ? variables.indexOf(variable.name()) : -1,
              node.excluded,
              depths.get(number),
              next.stream().mapToInt(numbers::get).toArray(),
              graph.after(node, false, true).contains(graph.end)));
    }
    return moveCount > MOST_MOVES
        ? Optional.empty()
        : Optional.of(new Automaton(variables, states));
  }

  public List<String> variables() {
    return variables;
  }

  /** Whether a match at the partition's first row may differ from one elsewhere. */
  public boolean heedsStart() {
    return !Arrays.equals(states[AT_START].moves, states[FURTHER_ON].moves);
  }

  /** How many rows of a match come before a row of one of these variables, at the least. */
  public int fewestRowsBefore(Collection<String> names) {
    return statesOf(names).map(state -> states[state].depth - 1).min().orElse(MOST_STATES);
  }

  /** Whether the rows of these variables follow from where a match starts. */
  public boolean isFixedByStart(Collection<String> names) {
    Set<Integer> forced = new HashSet<>();
    int[] moves = states[AT_START].moves;
    while (!heedsStart() && moves.length == 1 && moves[0] != ACCEPT && !isJunction(moves[0])) {
      forced.add(moves[0]);
      moves = states[moves[0]].moves;
    }
    return statesOf(names).allMatch(forced::contains);
  }

  int size() {
    return states.length;
  }

  State state(int number) {
    return states[number];
  }

  /** Whether a search can come to the state on one row in several ways. */
  boolean isJunction(int state) {
    return ways[state] > 1;
  }

  IntStream statesOf(Collection<String> names) {
    return IntStream.range(2, states.length)
        .filter(state -> names.contains(variables.get(states[state].variable)));
  }
}
