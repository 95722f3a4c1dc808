package dev.sash.custom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.custom.EventStream.Event;
import dev.sash.testing.Plans;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** On event time, micro-batches, disorder and restarts never show in a stream's output. */
@Tag("slow")
class StreamPropertyTest {
  private static final int KEYS = 40;
  private static final long MINUTE = TimeUnit.MINUTES.toMicros(1);
  private static final long DELAY = 30 * MINUTE;
  private static final long END = 400 * MINUTE;
  private static final List<String> NAMES = List.of("start", "show", "show", "show", "purge");

  /** Each gives the key, the time of the firing, and all else as text. */
  private static final String QUERY =
      String.join(
          " UNION ALL ",
          branch(
              "ad_current_time",
              "ad_window_start_time, ad_sum_value, first(n), last(text)",
              "ad('start', n, '7 minutes')"),
          branch("counted_last_time", BatchQueryTest.AGGREGATES, "counted(5, 2)"),
          branch("marked_end_time", "count(*), stddev(n)", "marked('start', '25 minutes')"),
          branch("shift_end_time", "shift_number, avg(n)", "shift('1:00, 2:30, 4:00')"),
          branch("max(ts)", "typed_total, typed_by_hour, typed_drift", "typed(n)"));

  @Property(tries = 3, seed = "4", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void outputDependsOnlyOnTheRows(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    List<Event> events = events(random);
    Path folder = Files.createTempDirectory("sash-stream");
    try (EventStream stream = new EventStream(folder, "30 minutes")) {
      Fixtures.define(stream.spark, "typed", TestFunctions.EveryType.class.getName());
      stream
          .spark
          .conf()
          .set("spark.sql.streaming.noDataMicroBatches.enabled", random.nextBoolean());
      List<Row> streamed = run(stream, disordered(events, random), random);

      // A last row at the watermark, for every key, keeps the batch's periodic timers going too.
      stream.add(
          IntStream.range(0, KEYS).mapToObj(key -> new Event(key, END + 1, "show", 0)).toList());
      stream.table().createOrReplaceTempView("events");
      List<Row> extended = stream.spark.sql(QUERY).collectAsList();
      stream.table().where("unix_micros(ts) <= " + END).createOrReplaceTempView("events");
      Dataset<Row> batch = stream.spark.sql(QUERY);
      Map<Integer, Long> lastRow =
          events.stream().collect(Collectors.toMap(Event::k, Event::micros, Math::max));

      assertThat(sorted(streamed, key -> END))
          .hasSizeGreaterThan(2000)
          .isEqualTo(sorted(extended, key -> END));
      assertThat(sorted(streamed, lastRow::get))
          .isEqualTo(sorted(batch.collectAsList(), lastRow::get));
      assertThat(Plans.named("SashWindowFunction", batch)).hasSize(5);
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  private static List<Row> run(EventStream stream, List<Event> arrivals, Random random)
      throws Exception {
    stream.start(QUERY);
    int restartAfter = random.nextInt(arrivals.size());
    for (int from = 0; from < arrivals.size(); ) {
      int to = Math.min(arrivals.size(), from + 1 + random.nextInt(arrivals.size() / 2));
      stream.process(arrivals.subList(from, to).toArray(Event[]::new));
      if ((from <= restartAfter && restartAfter < to) || random.nextInt(8) == 0) {
        stream.start(QUERY);
      }
      from = to;
    }
    // One batch moves the watermark to the end, and the next is sure to act on it.
    stream.process(new Event(-1, END + DELAY, "show", 0));
    stream.process(new Event(-1, END + DELAY, "show", 0));
    stream.close();
    return stream.output();
  }

  /** Most times are whole minutes, so rows tie with each other, with timers and with watermarks. */
  private static List<Event> events(Random random) {
    List<Event> events = new ArrayList<>();
    for (int row = 0; row < 1500; row++) {
      long time =
          (1 + random.nextInt(300)) * MINUTE + (random.nextInt(4) == 0 ? random.nextInt(2000) : 0);
      int key = random.nextInt(1 + random.nextInt(KEYS));
      Integer value = random.nextInt(10) == 0 ? null : random.nextInt(10);
      events.add(new Event(key, time, NAMES.get(random.nextInt(NAMES.size())), value));
    }
    return events;
  }

  private static List<Event> disordered(List<Event> events, Random random) {
    return events.stream()
        .map(event -> Map.entry(event.micros() + random.nextLong(DELAY), event))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  private static List<String> sorted(List<Row> firings, Function<Integer, Long> limit) {
    return firings.stream()
        .filter(row -> row.getInt(0) >= 0 && row.getLong(1) <= limit.apply(row.getInt(0)))
        .map(Row::toString)
        .sorted()
        .toList();
  }

  private static String branch(String time, String columns, String call) {
    return "SELECT k, unix_micros(%s), CAST(struct(%s) AS STRING) FROM events GROUP BY k, %s"
        .formatted(time, columns, call);
  }
}
