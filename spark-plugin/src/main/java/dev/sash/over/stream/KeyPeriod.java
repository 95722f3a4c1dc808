package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Watermarks;
import dev.sash.stream.KeyAlarm;
import dev.sash.stream.StoredRows;
import dev.sash.stream.time.Definitions;
import dev.sash.stream.time.EventOrder;
import dev.sash.stream.time.WindowOrder;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DateType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A key that is a period of the event time, such as its date or a time window. No row joins a
 * partition once its period is over.
 *
 * @param field of the key's row, which is a window if there is no length, and else a period's start
 * @param unit of the {@link EventOrder}, by whose last moments rows are held
 */
record KeyPeriod(int field, @Nullable TemporalUnit length, ZoneId zone, long unit)
    implements Serializable {
  private static final Map<String, TemporalUnit> LENGTHS =
      Map.ofEntries(
          Map.entry("year", ChronoUnit.YEARS),
          Map.entry("yyyy", ChronoUnit.YEARS),
          Map.entry("yy", ChronoUnit.YEARS),
          Map.entry("quarter", IsoFields.QUARTER_YEARS),
          Map.entry("month", ChronoUnit.MONTHS),
          Map.entry("mon", ChronoUnit.MONTHS),
          Map.entry("mm", ChronoUnit.MONTHS),
          Map.entry("week", ChronoUnit.WEEKS),
          Map.entry("day", ChronoUnit.DAYS),
          Map.entry("dd", ChronoUnit.DAYS),
          Map.entry("hour", ChronoUnit.HOURS),
          Map.entry("minute", ChronoUnit.MINUTES),
          Map.entry("second", ChronoUnit.SECONDS));

  /** Those among the keys of a window over this input. */
  static List<KeyPeriod> among(List<Expression> keys, EventOrder order, LogicalPlan input) {
    Definitions definitions = new Definitions();
    addDefinitions(input, definitions);
    return IntStream.range(0, keys.size())
        .mapToObj(
            field ->
                isWindow(keys.get(field), input)
                    ? Optional.of(new KeyPeriod(field, null, ZoneOffset.UTC, order.unit()))
                    : of(field, keys.get(field), order, definitions))
        .flatMap(Optional::stream)
        .toList();
  }

  private static void addDefinitions(LogicalPlan plan, Definitions definitions) {
    if (plan.children().size() == 1) {
      addDefinitions(plan.children().head(), definitions);
    }
    if (plan instanceof Project project) {
      definitions.add(project.projectList());
    }
  }

  /** Only a join or a union can bring a watermarked window and another time together. */
  private static boolean isWindow(Expression key, LogicalPlan input) {
    return key instanceof Attribute column
        && input
            .output()
            .exists(given -> given.semanticEquals(column) && WindowOrder.isWatermarked(given))
        && !input.exists(
            operator ->
                (operator instanceof Join || operator instanceof Union)
                    && operator.output().exists(Watermarks::isMarked)
                    && (operator.output().exists(WindowOrder::isWatermarked)
                        || operator.output().count(Watermarks::isMarked) > 1));
  }

  private static Optional<KeyPeriod> of(
      int field, Expression key, EventOrder order, Definitions definitions) {
    Expression value = definitions.defined(key);
    if (value instanceof RuntimeReplaceable spelling) {
      return of(field, spelling.replacement(), order, definitions);
    } else if (value instanceof TruncDate start) {
      return of(field, start.date(), order, definitions)
          .filter(day -> ChronoUnit.DAYS.equals(day.length))
          .flatMap(
              day ->
                  length(start.format())
                      .map(length -> new KeyPeriod(field, length, day.zone, order.unit())));
    }
    Predicate<Expression> isTime =
        time -> definitions.defined(time).semanticEquals(definitions.defined(order.time()));
    if (value instanceof Cast day
        && day.dataType() instanceof DateType
        && isTime.test(day.child())) {
      return Optional.of(
          new KeyPeriod(field, ChronoUnit.DAYS, zone(day.timeZoneId()), order.unit()));
    }
    return value instanceof TruncTimestamp start && isTime.test(start.timestamp())
        ? length(start.format())
            .map(length -> new KeyPeriod(field, length, zone(start.timeZoneId()), order.unit()))
        : Optional.empty();
  }

  private static ZoneId zone(Option<String> id) {
    return DateTimeUtils.getZoneId(Scala.optional(id).orElse(SQLConf.get().sessionLocalTimeZone()));
  }

  private static Optional<TemporalUnit> length(Expression format) {
    return format instanceof Literal name
        ? Optional.ofNullable(LENGTHS.get(String.valueOf(name.value()).toLowerCase(Locale.ROOT)))
        : Optional.empty();
  }

  /** No two rows of a partition lie further apart, as far as is known before a key is. */
  long longest() {
    // The durations of months are averages, and clocks move by a day at most.
    return length == null
        ? Extent.UNBOUNDED
        : TimeUnit.MICROSECONDS.convert(length.getDuration()) / 10 * 11
            + (zone.getRules().isFixedOffset() ? 0 : TimeUnit.DAYS.toMicros(1));
  }

  long start(InternalRow key) {
    Object value = StoredRows.field(key, field);
    if (value instanceof InternalRow window) {
      return window.getLong(0);
    }
    return value instanceof Integer day
        ? DateTimeUtils.daysToMicros(day, zone)
        : value == null ? -Extent.UNBOUNDED : (Long) value;
  }

  /** The latest time by which one of the key's rows can be held. */
  long lastMoment(InternalRow key) {
    if (key.isNullAt(field)) {
      return KeyAlarm.NEVER;
    }
    long end = length == null ? StoredRows.struct(key, field).getLong(1) : end(start(key), length);
    return Math.floorDiv(end - 1, unit) * unit + unit - 1;
  }

  private long end(long start, TemporalUnit step) {
    LocalDateTime local = LocalDateTime.ofInstant(DateTimeUtils.microsToInstant(start), zone);
    return DateTimeUtils.instantToMicros(
        local.plus(1, step).atZone(zone).withLaterOffsetAtOverlap().toInstant());
  }
}
