package dev.sash.over.stream;

import dev.sash.stream.KeyAlarm;
import dev.sash.stream.StoredRows;
import dev.sash.stream.paged.Counter;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.jspecify.annotations.Nullable;

/** The current key's rows that the watermark has put in order, and their window functions. */
final class KeyPartition {
  private record Evaluation(StreamFraming framing, StreamFunction function) {}

  private final OverProgram program;
  private final int[] copied;
  private final long silence;

  /** Whole rows until they are emitted, and the fields that frames need for as long as they do. */
  private final PagedLog waiting;

  private final PagedLog framed;
  private final Counter emitted;
  private final Counter lastTime;
  private final List<StreamFraming> framings;
  private final List<Evaluation> evaluations = new ArrayList<>();
  private long dueTime = KeyAlarm.NEVER;

  KeyPartition(OverProgram program, KeyState state) {
    this.program = program;
    silence = program.silence();
    copied = program.copied().stream().mapToInt(Integer::intValue).toArray();
    emitted = state.counter("rows_emitted");
    lastTime = state.counter("last_time");
    waiting = state.log("waiting_rows", program.row());
    framed = state.log("frame_rows", program.framedRow());
    BaseOrdering order = program.peerOrder();
    Map<Extent, StreamFraming> shared = new LinkedHashMap<>();
    for (List<OverProgram.Framed> group : groups(program.calls())) {
      StreamFraming framing =
          shared.computeIfAbsent(
              group.get(0).extent(),
              extent ->
                  StreamFraming.of(extent, framed, order, state.within("frame" + shared.size())));
      List<StreamCall> calls = group.stream().map(OverProgram.Framed::call).toList();
      KeyState own = state.within("function" + evaluations.size());
      evaluations.add(
          new Evaluation(framing, calls.get(0).method().newFunction(calls, framed, own)));
    }
    framings = List.copyOf(shared.values());
  }

  private static Collection<List<OverProgram.Framed>> groups(List<OverProgram.Framed> calls) {
    Map<Object, List<OverProgram.Framed>> groups = new LinkedHashMap<>();
    for (OverProgram.Framed each : calls) {
      StreamMethod method = each.call().method();
      Object key =
          method.sharesBuffers() && !each.call().distinct() ? List.of(each.extent(), method) : each;
      groups.computeIfAbsent(key, absent -> new ArrayList<>()).add(each);
    }
    return groups.values();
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
    return size() == 0 || wait == Extent.UNBOUNDED ? KeyAlarm.NEVER : lastTime.value + wait;
  }

  /** After {@link #emit} gave no row: the earliest horizon at which it may, with no new row. */
  long dueTime() {
    return Math.min(dueTime, endTime());
  }

  void add(InternalRow row) {
    waiting.add(row);
    framed.add(row);
    lastTime.value = row.getLong(0);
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
      each.function.evaluate(position, each.framing.start.value, each.framing.end.value, output);
    }
    waiting.releaseBefore(++emitted.value);
    framed.releaseBefore(needed);
    return StoredRows.row(output);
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
