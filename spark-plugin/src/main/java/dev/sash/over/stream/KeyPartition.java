package dev.sash.over.stream;

import dev.sash.stream.KeyAlarm;
import dev.sash.stream.StoredRows;
import dev.sash.stream.paged.Counter;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.jspecify.annotations.Nullable;

/** The current key's rows that the watermark has put in order, and their window functions. */
final class KeyPartition {
  private record Evaluation(
      StreamFraming framing,
      StreamFunction function,
      List<OverProgram.Framed> calls,
      @Nullable WarmUp warmUp) {}

  static final String EMITTED = "rows_emitted";
  static final String LAST_TIME = "last_time";
  static final String WAITING = "waiting_rows";
  static final String FRAMED = "frame_rows";

  private final OverProgram program;
  private final int[] copied;
  private final long silence;

  /** Whole rows until they are emitted, and the fields that frames need for as long as they do. */
  private final PagedLog waiting;

  private final PagedLog framed;
  private final Counter emitted;
  private final Counter lastTime;
  private final StreamFraming[] framings;
  private final Evaluation[] evaluations;
  private final Map<Integer, WarmUp> warmUps = new TreeMap<>();

  private long dueTime = KeyAlarm.NEVER;

  /** Of the current key's periods. */
  private long periodStart;

  private long periodEnd;

  KeyPartition(OverProgram program, KeyState state) {
    this.program = program;
    silence = program.silence();
    copied = program.copied().stream().mapToInt(Integer::intValue).toArray();
    emitted = state.counter(EMITTED);
    lastTime = state.counter(LAST_TIME);
    waiting = state.log(WAITING, program.row());
    framed = state.log(FRAMED, program.framedRow());
    new TreeMap<>(program.warmUps().since())
        .forEach((layout, since) -> warmUps.put(layout, new WarmUp(layout, since, state)));

    List<Place> places = Place.of(program.calls());
    Map<String, List<Integer>> groups = new LinkedHashMap<>();
    for (int call = 0; call < places.size(); call++) {
      groups.computeIfAbsent(places.get(call).function(), absent -> new ArrayList<>()).add(call);
    }
    BaseOrdering order = program.peerOrder();
    Map<String, StreamFraming> shared = new LinkedHashMap<>();
    List<Evaluation> all = new ArrayList<>();
    for (List<Integer> members : groups.values()) {
      Place place = places.get(members.get(0));
      List<OverProgram.Framed> group = members.stream().map(program.calls()::get).toList();
      StreamFraming framing =
          shared.computeIfAbsent(
              place.frame(),
              name -> StreamFraming.of(group.get(0).extent(), framed, order, state.within(name)));
      List<StreamCall> calls = group.stream().map(OverProgram.Framed::call).toList();
      StreamFunction function =
          calls.get(0).method().newFunction(calls, framed, state.within(place.function()));
      all.add(new Evaluation(framing, function, group, warmUps.get(group.get(0).warmUp())));
    }
    framings = shared.values().toArray(StreamFraming[]::new);
    evaluations = all.toArray(Evaluation[]::new);
  }

  void startKey(InternalRow key) {
    periodStart = -Extent.UNBOUNDED;
    periodEnd = KeyAlarm.NEVER;
    for (KeyPeriod period : program.periods()) {
      periodStart = Math.max(periodStart, period.start(key));
      periodEnd = Math.min(periodEnd, period.lastMoment(key));
    }
  }

  /**
   * Takes over the rows of another layout, in a key without state.
   *
   * @param rows by position, from the first to the end
   * @param lastOfKey the time of the key's last row, which may still wait for the watermark
   */
  void takeOver(
      long first,
      long emittedRows,
      long end,
      LongFunction<InternalRow> rows,
      long last,
      long lastOfKey) {
    framed.releaseBefore(first);
    waiting.releaseBefore(emittedRows);
    for (long position = first; position < end; position++) {
      InternalRow row = rows.apply(position);
      framed.add(row);
      if (position >= emittedRows) {
        waiting.add(row);
      }
    }
    emitted.value = emittedRows;
    lastTime.value = last;
    Arrays.stream(framings).forEach(framing -> framing.catchUp(emittedRows));
    warmUps.values().forEach(warmUp -> warmUp.begin(lastOfKey, end));
  }

  long waitingRows() {
    return size() - emitted.value;
  }

  /** The time of the first row that has not come out, or {@link KeyAlarm#NEVER}. */
  long oldestWaiting() {
    return waitingRows() == 0 ? KeyAlarm.NEVER : waiting.get(emitted.value).getLong(0);
  }

  /** How many rows the partition has had. */
  long size() {
    return framed.end();
  }

  /** The partition is complete if no row comes by this time. */
  long endTime() {
    return afterLastRow(silence);
  }

  private long afterLastRow(long wait) {
    if (size() == 0) {
      return KeyAlarm.NEVER;
    }
    return wait == Extent.UNBOUNDED ? periodEnd : Math.min(periodEnd, lastTime.value + wait);
  }

  /** After {@link #emit} gave no row: the earliest horizon at which it may, with no new row. */
  long dueTime() {
    return Math.min(dueTime, endTime());
  }

  void add(InternalRow row) {
    long time = row.getLong(0);
    if (!warmUps.isEmpty()) {
      long forgotten = program.warmUps().forgottenUntil();
      boolean startsAnew = time > forgotten + silence || periodStart > forgotten;
      warmUps.values().forEach(warmUp -> warmUp.add(size(), time, startsAnew));
    }
    waiting.add(row);
    framed.add(row);
    lastTime.value = time;
  }

  /** The next row of the output, if its frames are known. */
  @Nullable InternalRow emit(InternalRow key, long horizon) {
    long position = emitted.value;
    dueTime = KeyAlarm.NEVER;
    if (position == size()) {
      return null;
    }
    long needed = position + 1;
    for (StreamFraming framing : framings) {
      long givesUp = framing.waitsForRows ? afterLastRow(program.idleTimeout()) : endTime();
      if (!framing.find(position, horizon, horizon >= givesUp)) {
        dueTime = Math.min(givesUp, framing.dueTime(position));
        return null;
      }
      needed = Math.min(needed, framing.firstNeeded());
    }
    @Nullable Object[] output = copy(key, waiting.get(position));
    for (Evaluation each : evaluations) {
      if (each.warmUp == null) {
        each.function.evaluate(position, each.framing.start.value, each.framing.end.value, output);
      } else {
        evaluateIfWarm(each, each.warmUp, position, output);
      }
    }
    waiting.releaseBefore(++emitted.value);
    framed.releaseBefore(needed);
    return StoredRows.row(output);
  }

  /** A sliding function follows the rows that there are, so that it is ready when they suffice. */
  private void evaluateIfWarm(
      Evaluation each, WarmUp warmUp, long position, @Nullable Object[] output) {
    OverProgram.Framed first = each.calls.get(0);
    if (Reach.needsHistory(first.extent(), first.call().method()) && !warmUp.hasWholePartition()) {
      return;
    }
    long start =
        first.extent().onlyGrows() ? 0 : Math.max(each.framing.start.value, framed.start());
    each.function.evaluate(position, start, Math.max(start, each.framing.end.value), output);
    if (!warmUp.isOver(first.extent(), position, framed.get(position), start)) {
      each.calls.forEach(cold -> output[cold.call().column()] = null);
    }
  }

  private @Nullable Object[] copy(InternalRow key, InternalRow row) {
    int rowFields = program.row().size();
    @Nullable Object[] output = new Object[copied.length + program.calls().size()];
    for (int column = 0; column < copied.length; column++) {
      int field = copied[column];
      output[column] =
          field < rowFields
              ? StoredRows.field(row, field)
              : StoredRows.field(key, field - rowFields);
    }
    return output;
  }
}
