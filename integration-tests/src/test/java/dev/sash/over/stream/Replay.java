package dev.sash.over.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.custom.EventStream;
import dev.sash.custom.EventStream.Event;
import dev.sash.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Gives a query's events to it as a stream, in disorder and in parts, and then as a table. */
public final class Replay {
  public static final String DELAY = "30 minutes";
  public static final String IDLE_KEY_TIMEOUT = "spark.sash.stream.idleKeyTimeout";
  static final long MINUTE = TimeUnit.MINUTES.toMicros(1);

  /** Twelve hours before Berlin's clocks went forward, on the last day of a month. */
  private static final long START = TimeUnit.SECONDS.toMicros(1_711_803_600);

  private static final long END = START + TimeUnit.DAYS.toMicros(3000);

  private Replay() {}

  /** Their column n numbers them. Tied times are whole minutes, which watermarks fall on too. */
  public static List<Event> events(Random random, int count, int keys, int minutes, boolean ties) {
    return IntStream.range(0, count)
        .mapToObj(
            number ->
                new Event(
                    random.nextInt(keys),
                    START + random.nextInt(minutes) * MINUTE + (ties ? 0 : number * 1001L),
                    "name" + random.nextInt(5),
                    number))
        .toList();
  }

  /** In disorder, but none is late. */
  public static List<Event> inOrderOfArrival(List<Event> events, Random random) {
    return events.stream()
        .map(event -> Map.entry(event.micros() + random.nextLong(30 * MINUTE), event))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  /** All that the query emits by the time that the watermark is years past the events. */
  public static List<Row> streamed(
      EventStream stream, String sql, List<Event> events, Random random, int batches, int restarts)
      throws Exception {
    List<Event> arrivals = inOrderOfArrival(events, random);
    int[] cuts = random.ints(batches - 1, 1, arrivals.size()).sorted().toArray();
    Set<Integer> restartAfter =
        random.ints(restarts, 0, batches).boxed().collect(Collectors.toSet());
    stream.spark.conf().set("spark.sql.streaming.noDataMicroBatches.enabled", false);
    stream.start(sql);
    for (int batch = 0; batch < batches; batch++) {
      int to = batch < cuts.length ? cuts[batch] : arrivals.size();
      List<Event> part = new ArrayList<>(arrivals.subList(batch == 0 ? 0 : cuts[batch - 1], to));
      if (batch == cuts.length) {
        part.add(new Event(-1, END, "end", -1));
      }
      stream.process(part.toArray(Event[]::new));
      if (restartAfter.contains(batch)) {
        stream.start(sql);
      }
    }
    stream.process(new Event(-1, END, "end", -1));
    stream.close();
    return stream.output();
  }

  /** Whether the stream's last micro-batch ran so many of Sash's windows. */
  public static void assertWindows(EventStream stream, int count) {
    assertThat(stream.query().lastProgress().stateOperators())
        .filteredOn(operator -> operator.operatorName().equals("transformWithStateExec"))
        .hasSize(count);
  }

  /** Makes {@code events} the table of what was streamed, without the rows that ended it. */
  public static void asTable(EventStream stream) {
    stream.table().where("k >= 0").createOrReplaceTempView("events");
  }

  /** What Spark without Sash gives for every event so far. */
  public static List<Row> onTable(EventStream stream, String sql) {
    SparkSession baseline = Sessions.withoutSashLike(stream.spark);
    baseline
        .createDataFrame(stream.table().collectAsList(), stream.table().schema())
        .createOrReplaceTempView("events");
    return baseline.sql(sql).collectAsList();
  }

  static List<String> lines(List<Row> rows) {
    return rows.stream().map(row -> row.mkString("|")).sorted().toList();
  }
}
