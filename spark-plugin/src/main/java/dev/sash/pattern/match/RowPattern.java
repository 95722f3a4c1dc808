package dev.sash.pattern.match;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/** What stands in PATTERN. Its text is the same for every spelling. */
public sealed interface RowPattern extends Serializable {
  /** The greatest number of repetitions, where there is none. */
  int UNBOUNDED = Integer.MAX_VALUE;

  /** How many variables, anchors and empty patterns it has once it is written out. */
  double size();

  /** Takes one row on which the variable's condition holds. */
  record Variable(String name) implements RowPattern {
    @Override
    public double size() {
      return 1;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** An end of the partition. */
  enum Anchor implements RowPattern {
    START,
    END;

    @Override
    public double size() {
      return 1;
    }

    @Override
    public String toString() {
      return this == START ? "^" : "$";
    }
  }

  /** One part after another. With none, it is the empty pattern. */
  record Sequence(List<RowPattern> parts) implements RowPattern {
    @Override
    public double size() {
      return Math.max(1, sizeOf(parts));
    }

    @Override
    public String toString() {
      return joined(parts, " ");
    }
  }

  /** An earlier part is preferred. */
  record Alternatives(List<RowPattern> parts) implements RowPattern {
    @Override
    public double size() {
      return sizeOf(parts);
    }

    @Override
    public String toString() {
      return joined(parts, " | ");
    }
  }

  /** The parts in any order. The orders are preferred as a dictionary would list them. */
  record Permutation(List<RowPattern> parts) implements RowPattern {
    @Override
    public double size() {
      double size = sizeOf(parts);
      for (int count = 2; count <= parts.size(); count++) {
        size *= count;
      }
      return size;
    }

    @Override
    public String toString() {
      return "PERMUTE" + joined(parts, ", ");
    }
  }

  /** A greedy one prefers more repetitions, and a reluctant one fewer. */
  record Repetition(RowPattern body, int least, int most, boolean greedy) implements RowPattern {
    @Override
    public double size() {
      return Math.max(1, most == UNBOUNDED ? least : most) * body.size();
    }

    @Override
    public String toString() {
      String range = "{" + least + "," + (most == UNBOUNDED ? "" : most) + "}";
      String quantifier =
          switch (range) {
            case "{0,}" -> "*";
            case "{1,}" -> "+";
            case "{0,1}" -> "?";
            default -> range;
          };
      // In Spark's SQL, a brace after a dollar sign starts a variable.
      return (body instanceof Repetition || body == Anchor.END ? "(" + body + ")" : body)
          + quantifier
          + (greedy ? "" : "?");
    }
  }

  /** Its rows belong to the match, and are left out of the output. */
  record Exclusion(RowPattern body) implements RowPattern {
    @Override
    public double size() {
      return body.size();
    }

    @Override
    public String toString() {
      return "{- " + body + " -}";
    }
  }

  private static double sizeOf(List<RowPattern> parts) {
    return parts.stream().mapToDouble(RowPattern::size).sum();
  }

  private static String joined(List<RowPattern> parts, String separator) {
    return parts.stream()
        .map(RowPattern::toString)
        .collect(Collectors.joining(separator, "(", ")"));
  }
}
