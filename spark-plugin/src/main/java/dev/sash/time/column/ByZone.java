package dev.sash.time.column;

import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.unsafe.types.UTF8String;

/** One task's values for the zones that its rows name. Each is made when it is first met. */
public final class ByZone<T> {
  /**
   * More than there are regions. A column of ever new offsets or spellings must not fill the heap.
   */
  private static final int REMEMBERED = 1024;

  private static final Map<String, String> REGIONS =
      ZoneId.getAvailableZoneIds().stream()
          .collect(Collectors.toMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

  private final Map<UTF8String, T> known = new HashMap<>();
  private final Function<ZoneId, T> maker;
  private final Origin place;

  /** The place is where an unknown zone is reported. */
  public ByZone(Function<ZoneId, T> maker, Origin place) {
    this.maker = maker;
    this.place = place;
  }

  /** Reads a zone as Spark does, and a region in any case. */
  public static Optional<ZoneId> parse(String text) {
    String name = text.strip();
    try {
      return Optional.of(
          DateTimeUtils.getZoneId(REGIONS.getOrDefault(name.toLowerCase(Locale.ROOT), name)));
    } catch (DateTimeException unknown) {
      return Optional.empty();
    }
  }

  /** What to tell of this SQL text, which {@link #parse} could not read. */
  public static String unknown(String sql) {
    return sql
        + " is not a time zone. Give a region such as 'Europe/London', or an offset such as '+05:30'.";
  }

  public T of(UTF8String name) {
    T value = known.get(name);
    if (value == null) {
      String text = name.toString();
      value =
          maker.apply(
              parse(text)
                  .orElseThrow(
                      () ->
                          Errors.dateTime(
                              Condition.unknownZone(text), unknown("'" + text + "'"), place)));
      if (known.size() == REMEMBERED) {
        known.clear();
      }
      known.put(name.copy(), value);
    }
    return value;
  }
}
