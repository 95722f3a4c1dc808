package dev.sash.pattern;

import dev.sash.pattern.NaiveMatcher.Taken;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A generated value of a match: its SQL, which Trino reads too, and its meaning by the book. */
record Reading(String sql, Function<View, Long> value) {
  /**
   * A partition's values, a match in it, and how many of the match's rows are seen while running.
   */
  record View(List<Long> values, int start, List<Taken> match, int seen, long number) {
    List<Integer> depths(String variable, boolean isFinal) {
      return IntStream.range(0, isFinal ? match.size() : seen)
          .filter(
              depth ->
                  variable.isEmpty()
                      || variable.equals(match.get(depth).variable())
                      || (variable.equals("U") && subset().contains(match.get(depth).variable())))
          .boxed()
          .toList();
    }

    private static List<String> subset() {
      return List.of("A", "B");
    }
  }

  /** The names are those of the pattern's variables and subset, and an empty one for all rows. */
  static Reading draw(Random random, List<String> names, boolean mayBeFinal) {
    String variable = names.get(random.nextInt(names.size()));
    boolean isFinal = mayBeFinal && random.nextInt(3) == 0;
    return switch (random.nextInt(10)) {
      case 0 -> new Reading("MATCH_NUMBER()", View::number);
      case 1, 2, 3 -> aggregate(random, variable, isFinal);
      default -> navigation(random, variable, isFinal, random.nextInt(5) == 0);
    };
  }

  /** The current row's value, or a neighbour's. */
  static Reading neighbour(int moved) {
    return new Reading(moved("n", moved), view -> at(view, view.start + view.seen - 1 + moved));
  }

  private static Reading navigation(
      Random random, String variable, boolean isFinal, boolean classifies) {
    boolean first = random.nextBoolean();
    int skipped = random.nextInt(5) / 3;
    int moved = random.nextInt(3) > 0 ? 0 : random.nextInt(-2, 3);
    String value = classifies ? "CLASSIFIER(" + variable + ")" : column(variable, "n");
    String text =
        first || skipped > 0 || isFinal
            ? "%s%s(%s, %d)"
                .formatted(isFinal ? "FINAL " : "", first ? "FIRST" : "LAST", value, skipped)
            : value;
    return new Reading(
        classifies
            ? "CASE %s WHEN 'A' THEN 0 WHEN 'B' THEN 1 WHEN 'C' THEN 2 END"
                .formatted(moved(text, moved))
            : moved(text, moved),
        view -> {
          List<Integer> depths = view.depths(variable, isFinal);
          if (skipped >= depths.size()) {
            return null;
          }
          int depth = depths.get(first ? skipped : depths.size() - 1 - skipped) + moved;
          if (!classifies) {
            return at(view, view.start + depth);
          }
          return depth < 0 || depth >= view.match.size()
              ? null
              : (Long) (long) RandomPatterns.VARIABLES.indexOf(view.match.get(depth).variable());
        });
  }

  private static Reading aggregate(Random random, String variable, boolean isFinal) {
    String n = column(variable, "n");
    List<Map.Entry<String, Function<List<Long>, Long>>> functions =
        List.of(
            Map.entry("count(" + column(variable, "*") + ")", values -> (long) values.size()),
            Map.entry("count(" + n + ")", values -> known(values).count()),
            Map.entry("sum(" + n + ")", values -> known(values).reduce(Long::sum).orElse(null)),
            Map.entry("max(" + n + ")", values -> known(values).reduce(Long::max).orElse(null)),
            Map.entry(
                "min(CAST(" + n + " AS VARCHAR(9)))",
                values -> known(values).reduce(Long::min).orElse(null)));
    Map.Entry<String, Function<List<Long>, Long>> function =
        functions.get(random.nextInt(functions.size()));
    return new Reading(
        "CAST(%s%s AS BIGINT)".formatted(isFinal ? "FINAL " : "", function.getKey()),
        view ->
            function
                .getValue()
                .apply(
                    view.depths(variable, isFinal).stream()
                        .map(depth -> at(view, view.start + depth))
                        .toList()));
  }

  private static Stream<Long> known(List<Long> values) {
    return values.stream().filter(Objects::nonNull);
  }

  private static Long at(View view, int position) {
    return position < 0 || position >= view.values.size() ? null : view.values.get(position);
  }

  private static String column(String variable, String name) {
    return variable.isEmpty() ? name : variable + "." + name;
  }

  private static String moved(String value, int rows) {
    return rows == 0
        ? value
        : "%s(%s, %d)".formatted(rows < 0 ? "PREV" : "NEXT", value, Math.abs(rows));
  }
}
