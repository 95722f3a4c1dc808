package dev.sash.generator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.custom.EventStream;
import dev.sash.custom.EventStream.Event;
import dev.sash.over.stream.Replay;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Row;

/**
 * A stream whose query gains, loses and reorders calls and columns at each restart. A value is the
 * table's, or null in a column that has had to warm up.
 */
final class StreamChanges {
  private static final String WARM_UP = "spark.sash.stream.warmUp";
  private static final int QUERIES = 4;
  private static final int ROWS = 600;

  /** No two rows tie, so that ROWS frames have one answer. */
  private static final List<String> FRAMES =
      List.of(
          "RANGE INTERVAL 20 MINUTES PRECEDING",
          "RANGE INTERVAL 5 HOURS PRECEDING",
          "RANGE BETWEEN INTERVAL 60 MINUTES PRECEDING AND INTERVAL 15 MINUTES FOLLOWING",
          "ROWS 3 PRECEDING",
          "ROWS BETWEEN 80 PRECEDING AND 2 PRECEDING",
          "ROWS UNBOUNDED PRECEDING",
          "RANGE UNBOUNDED PRECEDING");

  private static final List<String> AGGREGATES =
      List.of(
          "sum(n)",
          "count(*)",
          "avg(n)",
          "max(event_name)",
          "min(n % 7 + k)",
          "percentile(n, 0.5)",
          "sum(CAST(n AS DECIMAL(7, 2)))",
          "last(nullif(n % 3, 0)) IGNORE NULLS",
          "nth_value(text, 2)",
          "mode(n % 5, true)",
          "size(collect_set(n % 40) %s)");

  private static final List<String> POSITIONAL =
      List.of(
          "row_number()",
          "rank()",
          "lag(n, 2)",
          "lag(nullif(n % 4, 0)) IGNORE NULLS",
          "lead(text)",
          "lead(nullif(n % 4, 0)) IGNORE NULLS");

  private final Dice dice;
  private final EventStream stream;
  private final String keys;

  /** The columns that may be null, each with the last time that came before it did. */
  private final Map<String, Long> warming = new HashMap<>();

  private List<String> items = List.of();
  private long lastTime;
  private boolean hasWarmedUp;

  private StreamChanges(Dice dice, EventStream stream) {
    this.dice = dice;
    this.stream = stream;
    this.keys =
        dice.oneOf("PARTITION BY k", "", "PARTITION BY k, to_date(ts)", "PARTITION BY k % 2");
  }

  /** Returns how many rows were compared. */
  static int assertTheTablesRows(long seed, Path folder) throws Exception {
    try (EventStream stream = new EventStream(folder, Replay.DELAY)) {
      return new StreamChanges(new Dice(seed, Set.of()), stream).run(new Random(seed));
    }
  }

  private int run(Random random) throws Exception {
    // The last rows of each key wait for this, and it is longer than any gap.
    stream.spark.conf().set(Replay.IDLE_KEY_TIMEOUT, "4 days");
    stream.spark.conf().set("spark.sql.session.timeZone", dice.oneOf("UTC", "Europe/Berlin"));
    stream
        .spark
        .conf()
        .set("spark.sql.streaming.stateStore.encodingFormat", dice.oneOf("unsaferow", "avro"));
    List<Event> events =
        Replay.inOrderOfArrival(
            Replay.events(random, ROWS, dice.oneOf(2, 1, 30), dice.oneOf(1500, 300), false),
            random);
    List<Runnable> checks = new ArrayList<>();
    for (int query = 0; query < QUERIES; query++) {
      Dice part = dice.part("query" + query);
      List<Event> batch =
          new ArrayList<>(events.subList(query * ROWS / QUERIES, (query + 1) * ROWS / QUERIES));
      int before = stream.output().size();
      change(part, random);
      if (part.chance(30)) {
        stream.killDuring(batch.remove(0));
        stream.start(sql(items));
      }
      lastTime =
          events.stream()
              .limit((query + 1L) * ROWS / QUERIES)
              .mapToLong(Event::micros)
              .max()
              .orElseThrow();
      if (query == QUERIES - 1) {
        batch.add(new Event(-1, lastTime + TimeUnit.DAYS.toMicros(30), "end", -1));
      }
      stream.process(batch.toArray(Event[]::new));
      checks.add(check(items, Map.copyOf(warming), stream.output().stream().skip(before).toList()));
    }
    stream.close();
    checks.forEach(Runnable::run);
    assertThat(stream.output()).extracting(row -> row.get(0)).hasSize(ROWS).doesNotHaveDuplicates();
    return ROWS;
  }

  private void change(Dice part, Random random) throws Exception {
    Set<String> next =
        new LinkedHashSet<>(items.stream().filter(item -> random.nextInt(4) > 0).toList());
    next.add(call(part.part("call")));
    part.parts("calls", items.isEmpty() ? 8 : 2, 50).forEach(each -> next.add(call(each)));
    part.parts("columns", 2, 20)
        .forEach(each -> next.add(each.oneOf("k", "text", "event_name", "n + 1")));
    List<String> earlier = items;
    items = new ArrayList<>(next);
    Collections.shuffle(items, random);
    warming.keySet().retainAll(items);
    stream.spark.conf().set(WARM_UP, false);
    try {
      stream.start(sql(items));
    } catch (Exception refusal) {
      assertThat(refusal).hasMessageContaining(WARM_UP);
      stream.spark.conf().set(WARM_UP, true);
      stream.start(sql(items));
      hasWarmedUp = true;
    }
    if (hasWarmedUp) {
      items.stream()
          .filter(item -> !earlier.contains(item))
          .forEach(item -> warming.put(item, lastTime));
    }
  }

  private String call(Dice part) {
    String window = "OVER (" + keys + " ORDER BY ts ";
    if (part.chance(20)) {
      return part.pick(POSITIONAL) + " " + window + ")";
    }
    String function = part.pick(AGGREGATES);
    String over = window + part.pick(FRAMES) + ")";
    return function.contains("%s") ? function.replace("%s", over) : function + " " + over;
  }

  private static String sql(List<String> columns) {
    return "SELECT n, unix_micros(ts), " + String.join(", ", columns) + " FROM events";
  }

  private Runnable check(List<String> columns, Map<String, Long> cold, List<Row> rows) {
    return () -> {
      Map<Object, Row> table = new HashMap<>();
      Replay.onTable(stream, sql(columns) + " WHERE k >= 0")
          .forEach(row -> table.put(row.get(0), row));
      for (Row row : rows) {
        for (int index = 0; index < columns.size(); index++) {
          String column = columns.get(index);
          Object value = row.get(index + 2);
          boolean isByTime = column.contains("INTERVAL") || !column.contains("OVER");
          boolean mayBeNull =
              cold.containsKey(column)
                  && !(isByTime && row.getLong(1) > cold.get(column) + TimeUnit.HOURS.toMicros(5));
          if (value != null || !mayBeNull) {
            assertThat(value)
                .as("%s of row %s in %s", column, row.get(0), columns)
                .isEqualTo(table.get(row.get(0)).get(index + 2));
          }
        }
      }
    };
  }
}
