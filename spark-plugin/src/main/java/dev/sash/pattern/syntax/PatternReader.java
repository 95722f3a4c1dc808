package dev.sash.pattern.syntax;

import dev.sash.pattern.match.Automaton;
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
import org.antlr.v4.runtime.Token;

/** Reads what follows the word PATTERN. */
final class PatternReader {
  private static final int DEEPEST = 100;
  private static final String PART = "a variable, a group, PERMUTE, an exclusion or an anchor";

  private final TokenCursor cursor;
  private final Variables variables;
  private final boolean mayExclude;
  private int depth;

  PatternReader(TokenCursor cursor, Variables variables, boolean mayExclude) {
    this.cursor = cursor;
    this.variables = variables;
    this.mayExclude = mayExclude;
  }

  RowPattern read() {
    cursor.expect("(");
    Token first = cursor.previous();
    RowPattern pattern = group();
    if (Automaton.of(pattern, variables.inPattern()).isEmpty()) {
      throw cursor.refusal(
          first,
          cursor.previous(),
          ("The pattern is too large. With its repetitions and permutations written out, it may have %,d variables, and %,d ways"
                  + " from one to the next. Use + with count(*) in a condition in place of a large bound, or a shorter PERMUTE.")
              .formatted(Automaton.MOST_STATES, Automaton.MOST_MOVES));
    }
    return pattern;
  }

  private RowPattern group() {
    RowPattern body = cursor.sees(")") ? new Sequence(List.of()) : alternatives();
    cursor.expect(")");
    return body;
  }

  private RowPattern alternatives() {
    if (++depth > DEEPEST) {
      throw cursor.refusal(
          cursor.previous(),
          cursor.previous(),
          "A pattern may nest its groups at most %d deep.".formatted(DEEPEST));
    }
    List<RowPattern> parts = new ArrayList<>();
    do {
      parts.add(sequence());
    } while (cursor.take("|"));
    depth--;
    return parts.size() == 1 ? parts.get(0) : new Alternatives(parts);
  }

  private RowPattern sequence() {
    List<RowPattern> parts = new ArrayList<>();
    do {
      parts.add(quantified(primary()));
    } while (!(cursor.sees(")") || cursor.sees("|") || cursor.sees(",") || cursor.sees("- }")));
    return parts.size() == 1 ? parts.get(0) : new Sequence(parts);
  }

  private RowPattern primary() {
    if (cursor.take("^")) {
      return Anchor.START;
    } else if (cursor.take("$")) {
      return Anchor.END;
    } else if (cursor.take("(")) {
      return group();
    } else if (cursor.take("{ -")) {
      return exclusion(cursor.tokens.get(cursor.position - 2));
    } else if (!cursor.take("PERMUTE (")) {
      return new Variable(variables.declare(cursor.name(PART)));
    }
    List<RowPattern> parts = new ArrayList<>();
    do {
      parts.add(alternatives());
    } while (cursor.take(","));
    cursor.expect(")");
    return new Permutation(parts);
  }

  private RowPattern exclusion(Token first) {
    RowPattern body = alternatives();
    cursor.expect("- }");
    if (!mayExclude) {
      throw cursor.refusal(
          first,
          cursor.previous(),
          "An exclusion leaves rows out, and WITH UNMATCHED ROWS gives every row. Remove one of them.");
    }
    return new Exclusion(body);
  }

  private RowPattern quantified(RowPattern body) {
    if (cursor.take("*")) {
      return repetition(body, 0, RowPattern.UNBOUNDED);
    } else if (cursor.take("+")) {
      return repetition(body, 1, RowPattern.UNBOUNDED);
    } else if (cursor.take("?")) {
      return repetition(body, 0, 1);
    } else if (cursor.sees("{ -") || !cursor.take("{")) {
      return body;
    }
    Token first = cursor.previous();
    int least = cursor.sees(",") ? 0 : number();
    int most = !cursor.take(",") ? least : cursor.sees("}") ? RowPattern.UNBOUNDED : number();
    cursor.expect("}");
    if (most < Math.max(1, least)) {
      throw cursor.refusal(
          first,
          cursor.previous(),
          "A quantifier's upper bound must be at least 1, and at least its lower bound.");
    }
    return repetition(body, least, most);
  }

  private RowPattern repetition(RowPattern body, int least, int most) {
    return new Repetition(body, least, most, !cursor.take("?"));
  }

  /** One that is too large for an int is too large for a pattern. */
  private int number() {
    String digits = cursor.word(cursor.position);
    if (!digits.matches("[0-9]+")) {
      throw cursor.expected("a whole number of repetitions");
    }
    cursor.position++;
    return (int) Math.min(Double.parseDouble(digits), RowPattern.UNBOUNDED - 1);
  }
}
