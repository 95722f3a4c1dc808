package dev.sash.testing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a query gave. Two answers are compared aspect by aspect, since only some are determined. */
public record Answer(List<String> columns, List<List<List<Object>>> parts) {
  public enum Kind {
    /** The rows, in any order. */
    ROWS,
    /** The values of one column in their order, which ties in another leave determined. */
    ORDER,
    /** The rows that share a partition. */
    PARTITIONS
  }

  /** What Sash gave otherwise than Spark, though Spark's answer is determined. */
  public record Difference(Kind kind, String detail) {}

  private record Aspect(Kind kind, int column) {}

  public boolean agrees(Answer other, Kind kind) {
    return aspects(kind).stream().allMatch(aspect -> agrees(other, aspect));
  }

  /**
   * Holds Sash's answer against this one, which is Spark's. An aspect in which Spark differs from
   * itself does not count, and none does if its rows differ.
   *
   * @param disturbed gives Spark's answer under the {@link Disturbance} of a round
   */
  public Optional<Difference> determinedDifference(
      Answer sashs, Set<Kind> kinds, IntFunction<Answer> disturbed) {
    List<Aspect> differing = new ArrayList<>();
    kinds.stream().sorted().forEach(kind -> differing.addAll(aspects(kind)));
    differing.removeIf(aspect -> agrees(sashs, aspect));
    for (int round = 0; round < Disturbance.ROUNDS && !differing.isEmpty(); round++) {
      Answer other = disturbed.apply(round);
      if (!agrees(other, Kind.ROWS)) {
        return Optional.empty();
      }
      differing.removeIf(aspect -> !agrees(other, aspect));
    }
    return differing.stream()
        .findFirst()
        .map(aspect -> new Difference(aspect.kind(), difference(sashs, aspect)));
  }

  public List<List<Object>> rows() {
    return parts.stream().flatMap(List::stream).toList();
  }

  private List<Aspect> aspects(Kind kind) {
    return IntStream.range(0, kind == Kind.ORDER ? columns.size() : 1)
        .mapToObj(column -> new Aspect(kind, column))
        .toList();
  }

  private boolean agrees(Answer other, Aspect aspect) {
    return switch (aspect.kind()) {
      case ROWS -> counts(rows()).equals(counts(other.rows()));
      case ORDER -> column(aspect.column()).equals(other.column(aspect.column()));
      case PARTITIONS -> partitions().equals(other.partitions());
    };
  }

  private String difference(Answer sashs, Aspect aspect) {
    return switch (aspect.kind()) {
      case ROWS ->
          "Of %s, Spark gave %d rows and Sash %d. Only Spark gave %s, and only Sash %s."
              .formatted(
                  columns, rows().size(), sashs.rows().size(), lacking(sashs), sashs.lacking(this));
      case ORDER -> {
        List<Object> expected = column(aspect.column());
        List<Object> actual = sashs.column(aspect.column());
        int row = Arrays.mismatch(expected.toArray(), actual.toArray());
        yield "In row %d, Spark's %s is %s, and Sash's %s."
            .formatted(row, columns.get(aspect.column()), expected.get(row), actual.get(row));
      }
      case PARTITIONS ->
          "Spark's partitions have %s rows, and Sash's %s.".formatted(sizes(), sashs.sizes());
    };
  }

  private List<List<Object>> lacking(Answer other) {
    Map<List<Object>, Integer> theirs = counts(other.rows());
    return rows().stream().filter(row -> theirs.merge(row, -1, Integer::sum) < 0).limit(3).toList();
  }

  private List<Integer> sizes() {
    return parts.stream().map(List::size).filter(size -> size > 0).limit(12).toList();
  }

  private List<Map<List<Object>, Integer>> partitions() {
    return parts.stream().filter(rows -> !rows.isEmpty()).map(Answer::counts).toList();
  }

  private List<Object> column(int index) {
    List<Object> values = new ArrayList<>();
    rows().forEach(row -> values.add(row.get(index)));
    return values;
  }

  private static Map<List<Object>, Integer> counts(List<List<Object>> rows) {
    Map<List<Object>, Integer> counts = new HashMap<>();
    rows.forEach(row -> counts.merge(row, 1, Integer::sum));
    return counts;
  }
}
