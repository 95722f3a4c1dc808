package dev.sash.examples;

import dev.sash.api.Assignment;
import dev.sash.api.Constant;
import dev.sash.api.FiringTime;
import dev.sash.api.Input;
import dev.sash.api.Signature;
import dev.sash.api.Window;
import dev.sash.api.WindowFunction;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * {@code shift(starts [, zone])}: work shifts by the local wall clock, such as {@code '06:00,
 * 14:00, 22:00'}. Each shift lasts until the next starts, and fires then if it had a row.
 *
 * <p>The zone defaults to the session's. A start in a daylight-saving gap moves forward by the gap,
 * and a repeated one takes the earlier instant.
 */
public final class ShiftWindowFunction
    implements WindowFunction<ShiftWindowFunction.State, ShiftWindowFunction.Result> {
  public record State(int number) {}

  /** The number is the shift's position in {@code starts}, from 1. */
  public record Result(int number, Instant startTime, @FiringTime Instant endTime) {}

  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("H:mm[:ss]");
  private static final Constant<List<LocalTime>> STARTS =
      Constant.of("starts", String.class)
          .map(ShiftWindowFunction::parse)
          .require(starts -> Set.copyOf(starts).size() == starts.size(), "free of repeats")
          .pinned();
  private static final Constant<Optional<ZoneId>> ZONE =
      Constant.of("zone", String.class)
          .map(id -> Optional.of(ZoneId.of(id.strip())))
          .orElse(Optional.empty())
          .pinned();

  @Override
  public Signature<State, Result> signature() {
    return Signature.of(State.class, Result.class).reads(STARTS, ZONE);
  }

  /** A window's number is the second at which its shift starts. */
  @Override
  public void assign(Input row, Assignment<State> windows) {
    // A shift closes before any row at or after its end, so an open one is this row's.
    List<Long> open = windows.openIds();
    windows.add(
        open.isEmpty() ? startsAround(row).floorKey(row.time()).getEpochSecond() : open.get(0));
  }

  @Override
  public State open(Input row, Window<Result> window) {
    NavigableMap<Instant, Integer> starts = startsAround(row);
    window.at("end", starts.higherKey(row.time()));
    return new State(starts.floorEntry(row.time()).getValue());
  }

  @Override
  public State onRow(State state, Input row, Window<Result> window) {
    return state;
  }

  @Override
  public State onTimer(State state, String timer, Window<Result> window) {
    window.emit(new Result(state.number(), Instant.ofEpochSecond(window.id()), window.now()));
    window.close();
    return state;
  }

  /** Two days to each side, because a zone may skip a whole day. */
  private static NavigableMap<Instant, Integer> startsAround(Input row) {
    ZoneId zone = row.get(ZONE).orElse(row.sessionZone());
    LocalDate today = LocalDate.ofInstant(row.time(), zone);
    List<LocalTime> times = row.get(STARTS);
    NavigableMap<Instant, Integer> starts = new TreeMap<>();
    for (int day = -2; day <= 2; day++) {
      for (int shift = 0; shift < times.size(); shift++) {
        starts.put(
            today.plusDays(day).atTime(times.get(shift)).atZone(zone).toInstant(), shift + 1);
      }
    }
    return starts;
  }

  private static List<LocalTime> parse(String starts) {
    try {
      return Arrays.stream(starts.split(",", -1))
          .map(start -> LocalTime.parse(start.strip(), TIME))
          .toList();
    } catch (DateTimeParseException failure) {
      throw new IllegalArgumentException("Write local times like '06:00, 14:00, 22:00'.", failure);
    }
  }
}
