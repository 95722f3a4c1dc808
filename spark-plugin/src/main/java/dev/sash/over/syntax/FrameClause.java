package dev.sash.over.syntax;

import dev.sash.over.frame.Exclusion;
import dev.sash.over.frame.ExtendedFrameType;
import dev.sash.over.frame.ExtendedFrameType.Unit;
import dev.sash.syntax.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.apache.commons.lang3.EnumUtils;

/**
 * A frame with GROUPS or EXCLUDE in a user's text.
 *
 * @param words the tokens that Spark's grammar may lack: the unit, and then those of EXCLUDE
 * @param isAlone whether its window has neither PARTITION BY nor ORDER BY
 */
record FrameClause(ExtendedFrameType type, List<Token> words, boolean isAlone) {
  private static final Set<String> FIRST_WORDS =
      Set.of("PARTITION", "DISTRIBUTE", "CLUSTER", "ORDER", "SORT", "ROWS", "RANGE", "GROUPS");

  /** After one of these, {@code groups} is the name of a column or a parameter. */
  private static final Set<String> BEFORE_NAMES =
      Set.of("BY", ",", ".", ":", "{", "+", "-", "*", "/");

  static List<FrameClause> in(String sql) {

    List<FrameClause> clauses = new ArrayList<>();
    // The tokens at each depth of parentheses.
    Deque<List<Token>> outer = new ArrayDeque<>();
    List<Token> tokens = new ArrayList<>();
    for (Token token : Tokens.of(sql)) {
      if (token.getText().equals("(")) {
        outer.push(tokens);
        tokens = new ArrayList<>();
      } else if (token.getText().equals(")") && !outer.isEmpty()) {
        List<Token> inner = tokens;
        tokens = outer.pop();
        if (endsWith(tokens, "OVER") || endsWith(tokens, "AS")) {
          atEndOf(inner).ifPresent(clauses::add);
        }
        tokens.add(token);
      } else {
        tokens.add(token);
      }
    }
    return clauses;
  }

  private static Optional<FrameClause> atEndOf(List<Token> window) {
    Optional<Exclusion> exclusion =
        Arrays.stream(Exclusion.values())
            .filter(each -> endsWith(window, "EXCLUDE " + each.sql()))
            .findFirst();
    int end = window.size() - exclusion.map(each -> 1 + each.sql().split(" ").length).orElse(0);
    List<Token> frame = window.subList(0, end);
    if (Stream.of("PRECEDING", "FOLLOWING", "CURRENT ROW").noneMatch(last -> endsWith(frame, last))
        || !FIRST_WORDS.contains(Tokens.word(frame.get(0)))) {
      return Optional.empty();
    }
    for (int index = end - 1; index >= 0; index--) {
      Unit unit = EnumUtils.getEnum(Unit.class, Tokens.word(frame.get(index)));
      if (unit != null
          && (index == 0 || !BEFORE_NAMES.contains(Tokens.word(frame.get(index - 1))))) {
        List<Token> words = new ArrayList<>(window.subList(end, window.size()));
        words.add(0, frame.get(index));
        ExtendedFrameType type = new ExtendedFrameType(unit, exclusion.orElse(Exclusion.NO_OTHERS));
        return unit == Unit.GROUPS || exclusion.isPresent()
            ? Optional.of(new FrameClause(type, words, index == 0))
            : Optional.empty();
      }
    }
    return Optional.empty();
  }

  private static boolean endsWith(List<Token> tokens, String phrase) {
    List<String> words = List.of(phrase.split(" "));
    return tokens.subList(Math.max(0, tokens.size() - words.size()), tokens.size()).stream()
        .map(Tokens::word)
        .toList()
        .equals(words);
  }
}
