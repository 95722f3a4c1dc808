package dev.sash.generator;

import dev.sash.custom.EventStream.Event;
import dev.sash.generator.StreamStep.Kind;
import dev.sash.generator.StreamStep.Timeout;
import dev.sash.over.stream.Replay;
import dev.sash.testing.Sessions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * A random chain of stateful operators over nested rows, with its settings and its micro-batches.
 *
 * @param fields what the query reads of the last step's struct
 * @param probed whether one of Spark's operators ends the query, to drop whatever is late
 * @param inViews whether each step is analysed by itself, as in the Dataset API
 */
record StreamChain(
    List<StreamStep> steps,
    String fields,
    boolean probed,
    boolean inViews,
    int delayMinutes,
    Map<String, String> settings,
    List<Batch> batches) {
  static final String BATCHES_WITHOUT_DATA = "spark.sql.streaming.noDataMicroBatches.enabled";

  private static final long MINUTE = TimeUnit.MINUTES.toMicros(1);
  private static final long START = TimeUnit.DAYS.toMicros(20_000);

  /** Rows from this time on only move the watermark. */
  static final long END = START + TimeUnit.DAYS.toMicros(3000);

  record Batch(List<Event> events, boolean thenRestart) {}

  static StreamChain of(Dice dice, Random random) {
    Timeout timeout = dice.oneOf(Timeout.values());
    int delay = dice.oneOf(30, 0);
    List<Kind> kinds = kinds(dice.part("kinds"), delay);
    boolean probed = dice.chance(40);
    List<StreamStep> steps = new ArrayList<>();
    for (Kind kind : kinds) {
      // A frame that ends after its row is refused between two other stateful operators. Such a
      // call may join the operator of an OVER just before it, which is then not the last.
      boolean followsOver = !steps.isEmpty() && steps.get(steps.size() - 1).kind() == Kind.OVER;
      boolean mayLookAhead =
          (steps.size() == kinds.size() - 1 && !probed && !followsOver)
              || steps.stream().allMatch(step -> step.kind() == Kind.OVER);
      steps.add(StreamStep.of(kind, dice.part("step" + steps.size()), timeout, mayLookAhead));
    }
    Map<String, String> settings = new HashMap<>();
    settings.put(Sessions.ONE_SWITCH, dice.oneOf("true", "false"));
    settings.put("spark.sql.shuffle.partitions", dice.oneOf("1", "2"));
    settings.put(BATCHES_WITHOUT_DATA, String.valueOf(dice.chance(delay == 0 ? 70 : 20)));
    if (timeout != Timeout.NONE) {
      settings.put(Replay.IDLE_KEY_TIMEOUT, timeout == Timeout.LONG ? "30 days" : "10 minutes");
    }
    return new StreamChain(
        steps,
        dice.oneOf("loc", "loc.lon", "loc.tag.b", "loc.tag, loc.lat", "loc.tag.b, loc.lon"),
        probed,
        dice.chance(50),
        delay,
        settings,
        batches(dice.part("batches"), random, delay));
  }

  private static List<Kind> kinds(Dice dice, int delay) {
    List<Kind> kinds = new ArrayList<>();
    dice.parts("before", 2, 35).forEach(part -> kinds.add(part.oneOf(Kind.values())));
    // An aggregation on the same key leaves no shuffle between the two stores.
    if (dice.part("aggregated").chance(25)) {
      kinds.add(dice.part("aggregation").oneOf(Kind.SESSION, Kind.WINDOW));
    }
    kinds.add(dice.chance(50) ? dice.oneOf(Kind.FUNCTION, Kind.FILL) : Kind.OVER);
    dice.parts("after", 2, 25).forEach(part -> kinds.add(part.oneOf(Kind.values())));
    // Spark's own operator drops a source's row that lies on the watermark.
    while (delay == 0 && kinds.get(0) == Kind.DUPLICATES) {
      kinds.remove(0);
    }
    return kinds;
  }

  /** No row is late. Times are whole minutes, so they tie, and watermarks fall on them. */
  private static List<Batch> batches(Dice dice, Random random, int delay) {
    int keys = dice.oneOf(3, 1, 12);
    int minutes = dice.oneOf(700, 60, 3000);
    List<Event> arrivals =
        IntStream.range(0, dice.oneOf(40, 150, 600))
            .mapToObj(
                number ->
                    new Event(
                        random.nextInt(keys),
                        START + random.nextInt(minutes) * MINUTE,
                        "",
                        random.nextInt(10) == 0 ? null : random.nextInt(100)))
            .map(
                event ->
                    Map.entry(event.micros() + random.nextLong(Math.max(1, delay * MINUTE)), event))
            .sorted(Comparator.comparingLong(Map.Entry::getKey))
            .map(Map.Entry::getValue)
            .toList();
    int[] cuts = random.ints(dice.oneOf(2, 3), 1, arrivals.size()).distinct().sorted().toArray();
    List<Batch> batches = new ArrayList<>();
    for (int index = 0; index <= cuts.length; index++) {
      int from = index == 0 ? 0 : cuts[index - 1];
      List<Event> events =
          new ArrayList<>(
              arrivals.subList(from, index < cuts.length ? cuts[index] : arrivals.size()));
      if (from > 0) {
        // With no delay, this repeated row lies on the watermark.
        events.add(arrivals.get(from - 1));
      }
      if (index == cuts.length) {
        events.add(end());
      }
      batches.add(new Batch(events, dice.chance(30)));
    }
    return batches;
  }

  static Event end() {
    return new Event(0, END, "", 0);
  }

  @Override
  public String toString() {
    return "%s, a delay of %d minutes, %s"
        .formatted(steps.stream().map(StreamStep::kind).toList(), delayMinutes, settings);
  }
}
