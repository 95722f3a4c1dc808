package dev.sash.pattern.engine;

import java.io.Serializable;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.CalendarInterval;

/**
 * How far after its first row a match may reach, by the first ORDER BY key. Times are longs that
 * rise along the rows, whichever way those are sorted. A null is within reach only of other nulls.
 *
 * @param units microseconds, or for a key that is a whole number, its own units
 * @param zone where months and days are added, as Spark adds them to the key
 */
public record Within(
    int months,
    int days,
    long units,
    ZoneId zone,
    DataType key,
    boolean ascending,
    boolean nullsFirst)
    implements Serializable {

  long time(InternalRow row, int ordinal) {
    if (row.isNullAt(ordinal)) {
      return nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    long value;
    if (key instanceof DateType) {
      value = TimeUnit.DAYS.toMicros(row.getInt(ordinal));
    } else if (key instanceof TimestampType || key instanceof TimestampNTZType) {
      value = row.getLong(ordinal);
    } else {
      value = ((Number) row.get(ordinal, key)).longValue();
    }
    return amongValues(ascending ? value : ~value);
  }

  /** The latest time of a match that starts at this one. */
  public long deadline(long time) {
    if (time != amongValues(time)) {
      return time;
    }
    try {
      return amongValues(ascending ? moved(time, 1) : ~moved(~time, -1));
    } catch (ArithmeticException | DateTimeException beyondAllTimes) {
      return amongValues(Long.MAX_VALUE);
    }
  }

  public boolean followsCalendar() {
    return months != 0 || days != 0;
  }

  private long moved(long value, int sign) {
    return followsCalendar()
        ? DateTimeUtils.timestampAddInterval(value, sign * months, sign * days, sign * units, zone)
        : Math.addExact(value, sign * units);
  }

  /** The least and the greatest long stand for null. */
  private static long amongValues(long time) {
    return Math.max(Long.MIN_VALUE + 1, Math.min(Long.MAX_VALUE - 1, time));
  }

  @Override
  public String toString() {
    return key instanceof NumericType
        ? String.valueOf(units)
        : new CalendarInterval(months, days, units).toString();
  }
}
