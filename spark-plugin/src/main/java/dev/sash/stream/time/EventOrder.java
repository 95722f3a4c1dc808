package dev.sash.stream.time;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Structs;
import dev.sash.catalyst.expression.Watermarks;
import dev.sash.stream.manifest.ManifestText;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MicrosToTimestamp;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.catalyst.expressions.UnixSeconds;
import org.apache.spark.sql.catalyst.expressions.UnixTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampType;

/**
 * The first ORDER BY key of a window on a stream.
 *
 * @param time the watermarked column, or a {@linkplain WindowOrder window} of it
 * @param unit the key counts whole units of so many microseconds, or is the column itself
 */
public record EventOrder(Attribute time, long unit) {
  private static final long SECOND = TimeUnit.SECONDS.toMicros(1);

  public static EventOrder of(Window window, Definitions definitions) {
    if (window.orderSpec().isEmpty()) {
      throw Errors.analysis(
          "On a stream, a window with no ORDER BY never ends. Order it by the watermarked column.");
    }
    SortOrder first = window.orderSpec().head();
    String key = ManifestText.of(definitions.written(first.child()));
    Optional<EventOrder> order = find(first.child(), 1, definitions);
    if (order.isEmpty()) {
      throw Errors.analysis(
          ("On a stream, a window's first ORDER BY key must have a watermark, and %s has none. Call"
                  + " withWatermark on the event time and order by that column, or after a time"
                  + " window by window_time(window).")
              .formatted(key));
    } else if (!first.isAscending()) {
      throw Errors.analysis(
          ("On a stream, a window cannot be ordered by %s DESC, as a later row may always come."
                  + " Order it ascending, and swap PRECEDING with FOLLOWING.")
              .formatted(key));
    }
    return order.get();
  }

  public static boolean isWatermarked(Attribute column) {
    return column.dataType() instanceof TimestampType && Watermarks.isMarked(column);
  }

  /** The Dataset API's {@code rangeBetween} takes only numbers, so people order by seconds. */
  private static Optional<EventOrder> find(Expression key, long unit, Definitions definitions) {
    if (key instanceof Attribute column) {
      return isWatermarked(column)
          ? Optional.of(new EventOrder(column, unit))
          : definitions.of(column).flatMap(value -> find(value, unit, definitions));
    }
    long keyUnit = unit(key);
    return keyUnit > 0 && key.children().head().dataType() instanceof TimestampType
        ? find(key.children().head(), keyUnit, definitions)
        : Optional.empty();
  }

  private static long unit(Expression key) {
    if (key instanceof UnixSeconds
        || key instanceof UnixTimestamp
        || (key instanceof Cast && key.dataType() instanceof LongType)) {
      return SECOND;
    }
    return key instanceof UnixMillis
        ? TimeUnit.MILLISECONDS.toMicros(1)
        : key instanceof UnixMicros ? 1 : 0;
  }

  /** The last moment of a row's unit, after which the row can get no more peers. */
  public Expression lastMoment() {
    if (unit == 1) {
      return moment();
    }
    Expression micros = new UnixMicros(time);
    return shifted(new Subtract(micros, new Pmod(micros, number(unit))), unit - 1);
  }

  /**
   * The time that Spark compares with its watermark, to drop and count late rows. A row with no
   * time is late. Spark's watermark starts at 0, and a head start must make no row late for that.
   */
  public Expression lateness(long headStart) {
    Expression moment = moment();
    Expression known =
        moment.nullable()
            ? new Coalesce(Scala.seqOf(moment, new Literal(-1L, moment.dataType())))
            : moment;
    if (headStart == 0) {
      return known;
    }
    Expression floor = new Least(Scala.seqOf(known, new Literal(1L, moment.dataType())));
    return new Greatest(Scala.seqOf(shifted(new UnixMicros(known), -headStart), floor));
  }

  private Expression moment() {
    return time.dataType() instanceof TimestampType
        ? time
        : shifted(new UnixMicros(Structs.field(time, 1)), -1);
  }

  private static Expression shifted(Expression micros, long by) {
    return new MicrosToTimestamp(new Add(micros, number(by)));
  }

  private static Expression number(long value) {
    return new Literal(value, DataTypes.LongType);
  }
}
