package dev.sash.custom.codec;

import dev.sash.trigger.Micros;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The SQL form of each Java class that has no parts. */
final class ScalarCodecs {
  /** For arguments and results: SQL's own types. */
  static final Map<Class<?>, Codec> SQL =
      Map.ofEntries(
          Map.entry(Boolean.class, same(DataTypes.BooleanType)),
          Map.entry(Byte.class, same(DataTypes.ByteType)),
          Map.entry(Short.class, same(DataTypes.ShortType)),
          Map.entry(Integer.class, same(DataTypes.IntegerType)),
          Map.entry(Long.class, same(DataTypes.LongType)),
          Map.entry(Float.class, same(DataTypes.FloatType)),
          Map.entry(Double.class, same(DataTypes.DoubleType)),
          Map.entry(String.class, text(text -> text)),
          Map.entry(byte[].class, Codec.of(DataTypes.BinaryType, byte[]::clone, byte[]::clone)),
          Map.entry(
              BigDecimal.class,
              Codec.of(
                  DecimalType.SYSTEM_DEFAULT(), ScalarCodecs::decimal, Decimal::toJavaBigDecimal)),
          Map.entry(
              Instant.class, Codec.of(DataTypes.TimestampType, Micros::of, Micros::toInstant)),
          Map.entry(
              LocalDate.class,
              Codec.of(
                  DataTypes.DateType,
                  DateTimeUtils::localDateToDays,
                  DateTimeUtils::daysToLocalDate)),
          Map.entry(
              LocalDateTime.class,
              Codec.of(
                  DataTypes.TimestampNTZType,
                  DateTimeUtils::localDateTimeToMicros,
                  DateTimeUtils::microsToLocalDateTime)),
          Map.entry(
              Duration.class,
              Codec.<Duration, Long>of(
                  DataTypes.createDayTimeIntervalType(),
                  IntervalUtils::durationToMicros,
                  IntervalUtils::microsToDuration)),
          Map.entry(
              Period.class,
              Codec.<Period, Integer>of(
                  DataTypes.createYearMonthIntervalType(),
                  IntervalUtils::periodToMonths,
                  IntervalUtils::monthsToPeriod)));

  /**
   * For state. SQL's types would round some values whenever a micro-batch ends, and the results
   * would then depend on where that falls.
   */
  static final Map<Class<?>, Codec> EXACT = exact();

  private ScalarCodecs() {}

  static Codec text(Function<String, Object> parser) {
    return Codec.<Object, UTF8String>of(
        DataTypes.StringType,
        value -> UTF8String.fromString(value.toString()),
        text -> parser.apply(text.toString()));
  }

  private static Map<Class<?>, Codec> exact() {
    Map<Class<?>, Codec> codecs = new HashMap<>(SQL);
    codecs.put(BigDecimal.class, text(BigDecimal::new));
    codecs.put(
        LocalDate.class,
        Codec.of(DataTypes.LongType, LocalDate::toEpochDay, LocalDate::ofEpochDay));
    codecs.put(LocalDateTime.class, text(LocalDateTime::parse));
    codecs.put(Period.class, text(Period::parse));
    codecs.put(
        Instant.class, seconds(Instant::getEpochSecond, Instant::getNano, Instant::ofEpochSecond));
    codecs.put(
        Duration.class, seconds(Duration::getSeconds, Duration::getNano, Duration::ofSeconds));
    return Map.copyOf(codecs);
  }

  private static <T> Codec seconds(
      Function<T, Long> seconds, Function<T, Integer> nanos, BiFunction<Long, Integer, T> join) {
    return Codec.<T, InternalRow>of(
        new StructType().add("seconds", DataTypes.LongType).add("nanos", DataTypes.IntegerType),
        value -> new GenericInternalRow(new Object[] {seconds.apply(value), nanos.apply(value)}),
        row -> join.apply(row.getLong(0), row.getInt(1)));
  }

  private static Codec same(DataType type) {
    return Codec.of(type, value -> value, value -> value);
  }

  private static Decimal decimal(BigDecimal value) {
    DecimalType type = DecimalType.SYSTEM_DEFAULT();
    Decimal decimal = Decimal.apply(value);
    if (!decimal.changePrecision(type.precision(), type.scale())) {
      throw new ArithmeticException(value + " does not fit in " + type.sql() + ".");
    }
    return decimal;
  }
}
