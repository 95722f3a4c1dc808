package dev.sash.pattern.engine;

import java.io.Serializable;
import java.util.List;

/**
 * The row that a term reads, or the rows that it aggregates.
 *
 * @param variables only their rows count, or all of the match's if there is none
 * @param skipped how many of those are passed over, from the first or the last
 * @param moved how many rows of the partition it then goes forward
 * @param isFinal whether it sees the whole match, and not only the rows up to the current one
 */
public record Place(List<String> variables, From from, int skipped, int moved, boolean isFinal)
    implements Serializable {
  /** The row that is being tried or given out. */
  public static final Place CURRENT = new Place(List.of(), From.LAST, 0, 0, false);

  /** In an aggregate's argument: each of its rows in turn. */
  public static final Place EACH = new Place(List.of(), From.EACH, 0, 0, false);

  /** Where the counting starts. */
  public enum From {
    FIRST,
    LAST,
    EACH
  }

  /** Whether it starts from the current row, and so needs nothing of the match. */
  boolean isRelative() {
    return variables.isEmpty() && from == From.LAST && skipped == 0 && !isFinal;
  }

  static String text(List<String> variables) {
    String names = String.join(", ", variables);
    return variables.size() > 1 ? "(" + names + ")" : names;
  }

  /** A column of its variables. */
  String qualified(String column) {
    return variables.isEmpty() ? column : text(variables) + "." + column;
  }

  /** The value at this place, as SQL has it. */
  String text(String value) {
    String text = value;
    if (from == From.FIRST || skipped > 0 || isFinal) {
      text =
          "%s%s(%s%s)"
              .formatted(isFinal ? "FINAL " : "", from, text, skipped > 0 ? ", " + skipped : "");
    }
    return moved == 0
        ? text
        : (moved < 0 ? "PREV(" : "NEXT(") + text + ", " + Math.abs(moved) + ")";
  }
}
