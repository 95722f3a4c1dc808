package dev.sash.pattern;

import dev.sash.pattern.match.RowPattern;
import dev.sash.pattern.match.RowPattern.Alternatives;
import dev.sash.pattern.match.RowPattern.Anchor;
import dev.sash.pattern.match.RowPattern.Exclusion;
import dev.sash.pattern.match.RowPattern.Permutation;
import dev.sash.pattern.match.RowPattern.Repetition;
import dev.sash.pattern.match.RowPattern.Sequence;
import dev.sash.pattern.match.RowPattern.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Backtracks over the pattern as written, and remembers nothing. No loop's body may be empty. */
final class NaiveMatcher {
  /** A row of a match. */
  record Taken(String variable, boolean excluded) {}

  /** It gave up, as it does on some patterns after exponentially many steps. */
  static final class TooSlow extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private static final int MOST_STEPS = 100_000;

  private final int start;
  private final int rows;
  private final Predicate<List<Taken>> holds;
  private final List<Taken> taken = new ArrayList<>();
  private int steps;

  private NaiveMatcher(int start, int rows, Predicate<List<Taken>> holds) {
    this.start = start;
    this.rows = rows;
    this.holds = holds;
  }

  /** The predicate says whether the last of the rows may be taken. */
  static Optional<List<Taken>> matchAt(
      RowPattern pattern, int start, int rows, Predicate<List<Taken>> holds) {
    NaiveMatcher matcher = new NaiveMatcher(start, rows, holds);
    return matcher.match(pattern, false, () -> true)
        ? Optional.of(matcher.taken)
        : Optional.empty();
  }

  private boolean match(RowPattern pattern, boolean excluded, BooleanSupplier rest) {
    int position = start + taken.size();
    if (++steps > MOST_STEPS) {
      throw new TooSlow();
    } else if (pattern instanceof Variable variable) {
      taken.add(new Taken(variable.name(), excluded));
      if (position < rows && holds.test(taken) && rest.getAsBoolean()) {
        return true;
      }
      taken.remove(taken.size() - 1);
      return false;
    } else if (pattern instanceof Sequence sequence) {
      List<RowPattern> parts = sequence.parts();
      return parts.isEmpty()
          ? rest.getAsBoolean()
          : match(
              parts.get(0),
              excluded,
              () -> match(new Sequence(parts.subList(1, parts.size())), excluded, rest));
    } else if (pattern instanceof Alternatives alternatives) {
      return alternatives.parts().stream().anyMatch(part -> match(part, excluded, rest));
    } else if (pattern instanceof Permutation permutation) {
      return orders(permutation.parts()).stream()
          .anyMatch(order -> match(new Sequence(order), excluded, rest));
    } else if (pattern instanceof Repetition repetition) {
      return repeat(repetition, 0, excluded, rest);
    } else if (pattern instanceof Exclusion exclusion) {
      return match(exclusion.body(), true, rest);
    }
    return position == (pattern == Anchor.START ? 0 : rows) && rest.getAsBoolean();
  }

  private boolean repeat(Repetition repetition, int done, boolean excluded, BooleanSupplier rest) {
    BooleanSupplier more =
        () ->
            done < repetition.most()
                && match(
                    repetition.body(),
                    excluded,
                    () -> repeat(repetition, done + 1, excluded, rest));
    BooleanSupplier enough = () -> done >= repetition.least() && rest.getAsBoolean();
    return repetition.greedy()
        ? more.getAsBoolean() || enough.getAsBoolean()
        : enough.getAsBoolean() || more.getAsBoolean();
  }

  private static List<List<RowPattern>> orders(List<RowPattern> parts) {
    List<List<RowPattern>> orders =
        new ArrayList<>(parts.isEmpty() ? List.of(List.of()) : List.of());
    for (int first = 0; first < parts.size(); first++) {
      List<RowPattern> others = new ArrayList<>(parts);
      RowPattern head = others.remove(first);
      orders(others)
          .forEach(order -> orders.add(Stream.concat(Stream.of(head), order.stream()).toList()));
    }
    return orders;
  }
}
