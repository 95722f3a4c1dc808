package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.over.frame.RangeOffsets;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import scala.math.Ordering;

/** The reach of a RANGE offset. Rows with a null key are peers, and no offset leads out of them. */
final class OffsetHalo implements Halo {
  /**
   * Months and a zone's days make a later row's bound step back, which a frame never does. So a
   * frame depends on the rows of the last few days: 28 to 31 January all lead to 28 February.
   */
  private static final long CALENDAR_SLACK = TimeUnit.DAYS.toMicros(5);

  private final Expression bound;
  private final Ordering<Object> ordering;
  private final int firstKey;
  private final int lastKey;

  /** Signed, to point towards later rows. */
  private final long slack;

  private final int side;

  /** The last two are the numbers of the key's MIN and MAX among the aggregates. */
  OffsetHalo(SortOrder sort, Expression offset, int min, int max) {
    SortOrder alone =
        new SortOrder(
            new BoundReference(0, sort.dataType(), true),
            sort.direction(),
            sort.nullOrdering(),
            Scala.seqOf());
    Ordering<Object> ascending = TypeUtils.getInterpretedOrdering(sort.dataType());
    bound = RangeOffsets.add(alone, offset).orElseThrow();
    ordering = sort.isAscending() ? ascending : ascending.reverse();
    firstKey = sort.isAscending() ? min : max;
    lastKey = sort.isAscending() ? max : min;
    slack = mayStepBack(sort, offset) ? (sort.isAscending() ? 1 : -1) * CALENDAR_SLACK : 0;
    side = signum(offset);
  }

  @Override
  public int first(Summaries summaries, int from, int to) {
    List<Object> own = keys(summaries, firstKey, from, to);
    int first = from;
    if (!own.isEmpty()) {
      Object limit = shifted(ordering.min(own.get(0), boundOf(own.get(0))), -slack);
      for (int segment = from - 1; segment >= 0; segment--) {
        Object key = summaries.extreme(lastKey, segment);
        if (key != null && ordering.lt(key, limit)) {
          break;
        }
        first = key == null ? first : segment;
      }
    }
    return first;
  }

  @Override
  public int end(Summaries summaries, int from, int to) {
    List<Object> own = keys(summaries, lastKey, from, to);
    int end = to;
    if (!own.isEmpty()) {
      Object limit = shifted(boundOf(own.get(own.size() - 1)), slack);
      for (int segment = to; segment < summaries.size(); segment++) {
        Object key = summaries.extreme(firstKey, segment);
        if (key != null && ordering.gt(key, limit)) {
          break;
        }
        end = key == null ? end : segment + 1;
      }
    }
    return end;
  }

  @Override
  public List<Double> margins(long rangeRows) {
    return slack == 0 ? List.of(side * NEAR, side * FAR) : List.of(-FAR, -NEAR, NEAR, FAR);
  }

  /** A bound that overflows wraps around or throws, in ways that depend on all earlier rows. */
  @Override
  public boolean holdsFor(Summaries summaries) {
    List<Object> firsts = keys(summaries, firstKey, 0, summaries.size());
    List<Object> lasts = keys(summaries, lastKey, 0, summaries.size());
    return firsts.isEmpty()
        || ordering.lteq(boundOf(firsts.get(0)), boundOf(lasts.get(lasts.size() - 1)));
  }

  private static List<Object> keys(Summaries summaries, int extreme, int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(segment -> summaries.extreme(extreme, segment))
        .filter(Objects::nonNull)
        .toList();
  }

  private Object boundOf(Object key) {
    return bound.eval(new GenericInternalRow(new Object[] {key}));
  }

  private static Object shifted(Object key, long microseconds) {
    return microseconds == 0 ? key : (Object) Math.addExact((Long) key, microseconds);
  }

  private static int signum(Expression offset) {
    Object value = offset.eval(InternalRow.empty());
    if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal().signum();
    }
    return value instanceof Number number ? (int) Math.signum(number.doubleValue()) : 0;
  }

  private static boolean mayStepBack(SortOrder sort, Expression offset) {
    boolean withinDay =
        offset.dataType() instanceof DayTimeIntervalType
            && offset.eval(InternalRow.empty()) instanceof Long microseconds
            && Math.abs((double) microseconds) < TimeUnit.DAYS.toMicros(1);
    return (sort.dataType() instanceof TimestampType || sort.dataType() instanceof TimestampNTZType)
        && !withinDay
        && RangeOffsets.fixedMicroseconds(sort, offset).isEmpty();
  }
}
