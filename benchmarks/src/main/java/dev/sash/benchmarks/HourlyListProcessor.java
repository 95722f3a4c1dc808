package dev.sash.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.streaming.ExpiredTimerInfo;
import org.apache.spark.sql.streaming.ListState;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StatefulProcessor;
import org.apache.spark.sql.streaming.TTLConfig;
import org.apache.spark.sql.streaming.TimeMode;
import org.apache.spark.sql.streaming.TimerValues;
import org.apache.spark.sql.streaming.ValueState;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Sum, maximum and count over the last hour, written directly on {@code transformWithState}.
 *
 * <p>A key's rows are one list in time order, read and written once a call, with one timer. The sum
 * slides and the maximum has a deque, so no frame is scanned for a row. Times are in milliseconds,
 * and a key's times must differ.
 */
final class HourlyListProcessor extends StatefulProcessor<Long, Row, Row> {
  private static final long serialVersionUID = 1L;
  private static final long HOUR = TimeUnit.HOURS.toMillis(1);
  private static final long NEVER = Long.MAX_VALUE;
  private static final StructType EVENT = StructType.fromDDL("time BIGINT, amount BIGINT");
  private static final StructType MARKS = StructType.fromDDL("emitted_to BIGINT, timer BIGINT");
  private static final StructType RESULT =
      StructType.fromDDL("card BIGINT, time BIGINT, total BIGINT, most BIGINT, events BIGINT");

  private transient @Nullable ListState<Row> events;
  private transient @Nullable ValueState<Row> marks;

  static Dataset<Row> applyTo(Dataset<Row> payments) {
    return payments
        .groupByKey((MapFunction<Row, Long>) row -> row.getLong(0), Encoders.LONG())
        .transformWithState(
            new HourlyListProcessor(),
            TimeMode.EventTime(),
            OutputMode.Append(),
            Encoders.row(RESULT))
        .selectExpr("card", "timestamp_millis(time)", "total", "most", "events");
  }

  @Override
  public void init(OutputMode outputMode, TimeMode timeMode) {
    events = getHandle().getListState("events", Encoders.row(EVENT), TTLConfig.NONE());
    marks = getHandle().getValueState("marks", Encoders.row(MARKS), TTLConfig.NONE());
  }

  @Override
  public Iterator<Row> handleInputRows(Long card, Iterator<Row> rows, TimerValues clocks) {
    List<Row> list = stored();
    while (rows.hasNext()) {
      Row row = rows.next();
      list.add(RowFactory.create(row.getTimestamp(1).getTime(), row.getLong(2)));
    }
    list.sort(Comparator.comparingLong(HourlyListProcessor::time));
    return advance(card, list, clocks.getCurrentWatermarkInMs(), false);
  }

  @Override
  public Iterator<Row> handleExpiredTimer(Long card, TimerValues clocks, ExpiredTimerInfo timer) {
    return advance(card, stored(), clocks.getCurrentWatermarkInMs(), true);
  }

  private List<Row> stored() {
    List<Row> list = new ArrayList<>();
    requireNonNull(events).get().foreach(list::add);
    return list;
  }

  private Iterator<Row> advance(Long card, List<Row> list, long watermark, boolean timerFired) {
    Row before = requireNonNull(marks).get();
    long emittedTo = before == null ? 0 : before.getLong(0);
    List<Row> results = new ArrayList<>();
    Deque<Row> peaks = new ArrayDeque<>();
    long total = 0;
    int start = 0;
    int end = 0;
    for (; end < list.size() && time(list.get(end)) <= watermark; end++) {
      Row event = list.get(end);
      total += amount(event);
      while (!peaks.isEmpty() && amount(peaks.getLast()) <= amount(event)) {
        peaks.removeLast();
      }
      peaks.addLast(event);
      while (time(list.get(start)) < time(event) - HOUR) {
        total -= amount(list.get(start++));
      }
      while (time(peaks.getFirst()) < time(event) - HOUR) {
        peaks.removeFirst();
      }
      if (time(event) > emittedTo) {
        results.add(
            RowFactory.create(
                card, time(event), total, amount(peaks.getFirst()), end - start + 1L));
      }
    }
    while (start < end && time(list.get(start)) <= watermark - HOUR) {
      start++;
    }
    long wake =
        end < list.size()
            ? time(list.get(end))
            : start < end ? time(list.get(end - 1)) + HOUR : NEVER;
    save(
        list.subList(start, list.size()),
        watermark,
        before == null || timerFired ? NEVER : before.getLong(1),
        wake);
    return CollectionConverters.asScala(results.iterator());
  }

  private void save(List<Row> list, long watermark, long timer, long wake) {
    if (timer != wake && timer != NEVER) {
      getHandle().deleteTimer(timer);
    }
    if (list.isEmpty()) {
      requireNonNull(events).clear();
      requireNonNull(marks).clear();
      return;
    }
    if (timer != wake) {
      getHandle().registerTimer(wake);
    }
    requireNonNull(events).put(list.toArray(Row[]::new));
    requireNonNull(marks).update(RowFactory.create(watermark, wake));
  }

  private static long time(Row event) {
    return event.getLong(0);
  }

  private static long amount(Row event) {
    return event.getLong(1);
  }
}
