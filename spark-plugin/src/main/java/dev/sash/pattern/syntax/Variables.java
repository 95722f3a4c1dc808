package dev.sash.pattern.syntax;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/**
 * The variables and subsets of one clause. Like Spark's columns, their names ignore letter case.
 */
final class Variables {
  private final Map<String, String> labels = new HashMap<>();
  private final Map<String, List<String>> sets = new HashMap<>();
  private final List<String> inPattern = new ArrayList<>();

  /** The name that CLASSIFIER gives: in capitals, unless it is first written in quotes. */
  String declare(Token name) {
    String label = find(TokenCursor.text(name)).orElseGet(() -> add(name));
    if (sets.putIfAbsent(label, List.of(label)) == null) {
      inPattern.add(label);
    }
    return label;
  }

  void declareSubset(Token name, Collection<String> variables) {
    sets.put(add(name), variables.stream().distinct().sorted().toList());
  }

  Optional<String> find(String name) {
    return Optional.ofNullable(labels.get(name.toUpperCase(Locale.ROOT)));
  }

  List<String> inPattern() {
    return List.copyOf(inPattern);
  }

  /** The variables that each variable or subset stands for. */
  Map<String, List<String>> sets() {
    return sets;
  }

  String unknown(String name) {
    return "The pattern has no variable `%s`. Its variables are %s.".formatted(name, inPattern);
  }

  private String add(Token name) {
    String folded = TokenCursor.text(name).toUpperCase(Locale.ROOT);
    String label = TokenCursor.isQuoted(name) ? TokenCursor.text(name) : folded;
    labels.put(folded, label);
    return label;
  }
}
