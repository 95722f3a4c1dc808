package dev.sash.pattern;

import dev.sash.custom.EventStream.Event;
import dev.sash.pattern.NaiveMatcher.Taken;
import dev.sash.pattern.Reading.View;
import dev.sash.pattern.engine.Clause.Output;
import dev.sash.pattern.match.RowPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;

/**
 * A generated MATCH_RECOGNIZE over {@code events(k, ts, minute_of, n)}, and the rows that it must
 * give. Each key's times differ. A row of the result is its key, its time if all rows come out, and
 * the measures.
 */
public final class GeneratedPattern {
  private static final long MINUTE = TimeUnit.MINUTES.toMicros(1);
  private static final int MEASURES = 4;

  /** What it is drawn for. */
  public enum Use {
    /** The naive matcher, which has no rule for a loop that takes no row. */
    MODEL,
    STREAM,

    /** Trino has no WITHIN. */
    TRINO
  }

  private record Condition(String sql, Predicate<View> holds) {}

  private final RowPattern pattern;
  private final Output output;
  private final Map<String, Condition> conditions = new TreeMap<>();
  private final List<Reading> measures = new ArrayList<>();
  private final boolean hasSubset;
  private final int withinMinutes;

  /** Null for PAST LAST ROW, empty for TO NEXT ROW, or the variable of TO LAST. */
  private final String skip;

  public GeneratedPattern(Random random, Use use) {
    output = Output.values()[random.nextInt(Output.values().length)];
    boolean skipsToVariable = random.nextInt(5) == 0;
    RowPattern drawn;
    do {
      drawn =
          RandomPatterns.draw(
              random, 1 + random.nextInt(3), output != Output.UNMATCHED_ROWS, use != Use.MODEL);
    } while (drawn.size() > 30 || variablesOf(drawn).isEmpty());
    // So that the variable always takes a row after the first.
    pattern =
        skipsToVariable
            ? new RowPattern.Sequence(
                List.of(new RowPattern.Variable("A"), new RowPattern.Variable("B"), drawn))
            : drawn;
    skip = skipsToVariable ? "B" : random.nextInt(3) == 0 ? "" : null;
    withinMinutes = use != Use.TRINO && random.nextBoolean() ? random.nextInt(40) : -1;

    List<String> variables = variablesOf(pattern);
    hasSubset = variables.containsAll(List.of("A", "B"));
    List<String> names =
        Stream.concat(variables.stream(), hasSubset ? Stream.of("", "U") : Stream.of("")).toList();
    for (String variable : variables) {
      if (conditions.isEmpty() || random.nextInt(5) > 0) {
        conditions.put(variable, condition(random, names));
      }
    }
    while (measures.size() < MEASURES) {
      Reading measure = Reading.draw(random, names, true);
      // Against its manual and the standard, Trino lets a running FIRST see rows after the current
      // one.
      if (use != Use.TRINO
          || output == Output.ONE_ROW
          || !measure.sql().matches(".*(?<!FINAL )FIRST.*")) {
        measures.add(measure);
      }
    }
  }

  /** Keys from 0 with up to a dozen rows each, whose values are digits or null. */
  public static List<Event> events(Random random, int keys) {
    List<Event> events = new ArrayList<>();
    for (int key = 0; key < keys; key++) {
      int minute = 1_000_000;
      for (int left = 1 + random.nextInt(12); left > 0; left--) {
        minute += 1 + random.nextInt(12);
        events.add(
            new Event(
                key,
                minute * MINUTE,
                "event",
                random.nextInt(12) == 0 ? null : (Integer) random.nextInt(6)));
      }
    }
    return events;
  }

  private static List<String> variablesOf(RowPattern pattern) {
    return RandomPatterns.VARIABLES.stream().filter(pattern.toString()::contains).toList();
  }

  private static Condition condition(Random random, List<String> names) {
    Reading left =
        random.nextInt(3) == 0 ? Reading.draw(random, names, false) : Reading.neighbour(0);
    long constant = random.nextInt(6);
    Reading right =
        switch (random.nextInt(4)) {
          case 0 -> Reading.draw(random, names, false);
          case 1 -> Reading.neighbour(random.nextInt(-2, 2));
          default -> new Reading(String.valueOf(constant), view -> constant);
        };
    boolean less = random.nextBoolean();
    boolean ifNull = random.nextBoolean();
    return new Condition(
        "coalesce(%s %s %s, %s)".formatted(left.sql(), less ? "<=" : ">=", right.sql(), ifNull),
        view -> {
          Long one = left.value().apply(view);
          Long other = right.value().apply(view);
          return one == null || other == null ? ifNull : less ? one <= other : one >= other;
        });
  }

  public String sql() {
    return """
        SELECT k, %s%s FROM events MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
          MEASURES %s
          %s AFTER MATCH SKIP %s PATTERN (%s)%s%s
          DEFINE %s)"""
        .formatted(
            output == Output.ONE_ROW ? "" : "minute_of, ",
            IntStream.range(0, MEASURES)
                .mapToObj(index -> "m" + index)
                .collect(Collectors.joining(", ")),
            IntStream.range(0, MEASURES)
                .mapToObj(index -> measures.get(index).sql() + " AS m" + index)
                .collect(Collectors.joining(", ")),
            output.sql,
            skip == null ? "PAST LAST ROW" : skip.isEmpty() ? "TO NEXT ROW" : "TO LAST " + skip,
            pattern,
            withinMinutes < 0 ? "" : " WITHIN INTERVAL " + withinMinutes + " MINUTES",
            hasSubset ? " SUBSET U = (A, B)" : "",
            conditions.entrySet().stream()
                .map(each -> each.getKey() + " AS " + each.getValue().sql)
                .collect(Collectors.joining(", ")));
  }

  /** The rows as sorted lines. Empty if the naive matcher gives up. */
  public Optional<List<String>> expected(List<Event> events) {
    try {
      return Optional.of(
          events.stream().collect(Collectors.groupingBy(Event::k)).values().stream()
              .flatMap(rows -> search(rows).stream())
              .sorted()
              .toList());
    } catch (NaiveMatcher.TooSlow slow) {
      return Optional.empty();
    }
  }

  private List<String> search(List<Event> rows) {
    List<Long> values =
        rows.stream().map(row -> row.n() == null ? null : (Long) row.n().longValue()).toList();
    List<String> lines = new ArrayList<>();
    long matches = 0;
    int matchedUpTo = 0;
    for (int next = 0; next < rows.size(); ) {
      int start = next++;
      long number = matches + 1;
      List<Taken> match =
          NaiveMatcher.matchAt(
                  pattern,
                  start,
                  rows.size(),
                  taken -> mayTake(rows, new View(values, start, taken, taken.size(), number)))
              .orElse(null);
      if (match == null) {
        if (output == Output.UNMATCHED_ROWS && start >= matchedUpTo) {
          lines.add(line(rows.get(start), measure -> null));
        }
        continue;
      }
      matches++;
      matchedUpTo = Math.max(matchedUpTo, start + match.size());
      for (int seen = 0; seen <= match.size(); seen++) {
        View view = new View(values, start, match, seen, number);
        if (shows(match, seen)) {
          lines.add(
              line(
                  rows.get(start + Math.max(0, seen - 1)), measure -> measure.value().apply(view)));
        }
      }
      next =
          start
              + Math.max(
                  1,
                  skip == null
                      ? match.size()
                      : match.stream().map(Taken::variable).toList().lastIndexOf(skip));
    }
    return lines;
  }

  private boolean mayTake(List<Event> rows, View view) {
    Condition condition = conditions.get(view.match().get(view.seen() - 1).variable());
    long distance =
        rows.get(view.start() + view.seen() - 1).micros() - rows.get(view.start()).micros();
    return (withinMinutes < 0 || distance <= withinMinutes * MINUTE)
        && (condition == null || condition.holds.test(view));
  }

  private boolean shows(List<Taken> match, int seen) {
    if (output == Output.ONE_ROW) {
      return seen == match.size();
    }
    return seen == 0
        ? match.isEmpty() && output != Output.NO_EMPTY_MATCHES
        : !match.get(seen - 1).excluded();
  }

  private String line(Event row, Function<Reading, Long> value) {
    String time = output == Output.ONE_ROW ? "" : row.micros() / MINUTE + "|";
    return row.k()
        + "|"
        + time
        + measures.stream().map(value).map(String::valueOf).collect(Collectors.joining("|"));
  }

  /** The events as a relation {@code (k, minute_of, n)} that Spark and Trino both read. */
  public static String values(List<Event> events) {
    return events.stream()
        .map(row -> "(%d, %d, %s)".formatted(row.k(), row.micros() / MINUTE, row.n()))
        .collect(Collectors.joining(", ", "(VALUES ", ") AS given(k, minute_of, n)"));
  }

  public static List<String> lines(List<Row> rows) {
    return rows.stream().map(row -> row.mkString("|")).sorted().toList();
  }
}
