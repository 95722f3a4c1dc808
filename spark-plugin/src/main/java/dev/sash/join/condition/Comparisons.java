package dev.sash.join.condition;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.SubtractDates;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegralType;
import scala.Option;

/** Reads a comparison of the two sides, or of their difference with a constant, as bounds. */
public final class Comparisons {
  private Comparisons() {}

  /** Whether it orders something that depends on both sides, as every join by time does. */
  public static boolean ordersSides(Expression test, Sides sides) {
    return isOrder(test) && sides.readsLeft(test) && sides.readsRight(test);
  }

  public static boolean isOrder(Expression test) {
    return test instanceof LessThan
        || test instanceof LessThanOrEqual
        || test instanceof GreaterThan
        || test instanceof GreaterThanOrEqual;
  }

  /** None, if it is no such comparison. */
  public static List<Bound> bounds(Expression test, Sides sides) {
    if (!isOrder(test) && !(test instanceof EqualTo)) {
      return List.of();
    }
    BinaryComparison comparison = (BinaryComparison) test;
    boolean swapped = !sides.readsRight(comparison.left());
    Expression subject = swapped ? comparison.right() : comparison.left();
    Expression limit = swapped ? comparison.left() : comparison.right();
    boolean strict = test instanceof LessThan || test instanceof GreaterThan;
    boolean atMost = (test instanceof LessThan || test instanceof LessThanOrEqual) != swapped;
    if (isOrder(test) && sides.isRight(subject) && sides.isLeft(limit)) {
      return List.of(unshifted(new Bound(subject, limit, 0, !atMost, strict)));
    }
    Long amount = Shift.amountOf(limit).orElse(null);
    if (amount == null) {
      return List.of();
    }
    List<Bound> bounds = new ArrayList<>();
    if (atMost || test instanceof EqualTo) {
      bounds.addAll(ofDifference(subject, true, strict ? amount - 1 : amount, sides));
    }
    if (!atMost || test instanceof EqualTo) {
      List<Bound> least = ofDifference(subject, false, strict ? amount + 1 : amount, sides);
      return least.isEmpty() ? least : Stream.concat(bounds.stream(), least.stream()).toList();
    }
    return bounds;
  }

  private static Bound unshifted(Bound bound) {
    return Shift.of(bound.time())
        .filter(shift -> shift.calendar().isEmpty())
        .map(shift -> unshifted(bound.moved(shift.base(), shift.amount())))
        .orElse(bound);
  }

  /** The difference is at most the amount, or at least. */
  private static List<Bound> ofDifference(
      Expression difference, boolean atMost, long amount, Sides sides) {
    if (difference instanceof Cast cast && keepsAmount(cast.child().dataType(), cast.dataType())) {
      return ofDifference(cast.child(), atMost, amount, sides);
    } else if (difference instanceof Abs size
        && atMost
        && (size.failOnError()
            || !(size.child() instanceof Subtract)
            || Safety.cannotFail(size.child()))) {
      return Stream.concat(
              ofDifference(size.child(), true, amount, sides).stream(),
              ofDifference(size.child(), false, -amount, sides).stream())
          .toList();
    }
    boolean isInterval = difference.dataType() instanceof DayTimeIntervalType;
    boolean ofDates = difference instanceof SubtractDates && isInterval;
    boolean ofTimes = difference instanceof SubtractTimestamps && isInterval;
    if (!ofDates
        && !ofTimes
        && !(difference instanceof DateDiff)
        && !(difference instanceof Subtract numbers && Safety.isExact(numbers))) {
      return List.of();
    }
    Expression first = onWallClock(difference, difference.children().head());
    Expression second = onWallClock(difference, difference.children().last());
    long units =
        !ofDates
            ? amount
            : atMost ? Math.floorDiv(amount, Shift.DAY) : -Math.floorDiv(-amount, Shift.DAY);
    if (sides.isRight(first) && sides.isLeft(second)) {
      return List.of(unshifted(new Bound(first, second, 0, !atMost, false).moved(first, -units)));
    }
    return sides.isLeft(first) && sides.isRight(second)
        ? List.of(unshifted(new Bound(second, first, 0, atMost, false).moved(second, units)))
        : List.of();
  }

  /** Spark subtracts timestamps as the clocks of the session's zone show them. */
  public static Expression onWallClock(Expression difference, Expression time) {
    return Shift.unevenZone(difference, time.dataType())
        .<Expression>map(
            zone -> new Cast(time, DataTypes.TimestampNTZType, Option.apply(zone.getId())))
        .orElse(time);
  }

  private static boolean keepsAmount(DataType from, DataType to) {
    return (from instanceof DayTimeIntervalType coarse && to instanceof DayTimeIntervalType fine)
        ? fine.endField() >= coarse.endField()
        : from instanceof IntegralType && to instanceof IntegralType && Cast.canUpCast(from, to);
  }
}
