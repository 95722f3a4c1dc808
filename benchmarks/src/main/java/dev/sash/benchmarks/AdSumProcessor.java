package dev.sash.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.LongType;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.streaming.ExpiredTimerInfo;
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
 * The ad sum written directly on {@code transformWithState}, as a peer for the user-defined window.
 *
 * <p>It is meant to be hard to beat: a key has one flat value, read and written once a call, and
 * one timer. Times are in milliseconds.
 */
final class AdSumProcessor extends StatefulProcessor<Integer, Row, Row> {
  private static final long serialVersionUID = 1L;
  private static final long PERIOD = TimeUnit.HOURS.toMillis(1);
  private static final long NEVER = Long.MAX_VALUE;

  private static final StructType STATE =
      new StructType()
          .add("start", LongType)
          .add("sum", LongType)
          .add("next_report", LongType)
          .add("timer", LongType)
          .add("held", BinaryType);
  private static final StructType FIRING =
      StructType.fromDDL("ad_id INT, start BIGINT, now BIGINT, sum BIGINT");

  private enum Kind {
    PURGE,
    SHOW,
    START
  }

  private record Event(long time, long amount, Kind kind) {
    static final int BYTES = 2 * Long.BYTES + 1;
    static final Kind[] KINDS = Kind.values();
    static final Comparator<Event> ORDER =
        Comparator.comparingLong(Event::time)
            .thenComparingLong(Event::amount)
            .thenComparing(Event::kind);
  }

  private transient @Nullable ValueState<Row> state;

  static Dataset<Row> applyTo(Dataset<Row> events) {
    return events
        .groupByKey((MapFunction<Row, Integer>) row -> row.getInt(0), Encoders.INT())
        .transformWithState(
            new AdSumProcessor(), TimeMode.EventTime(), OutputMode.Append(), Encoders.row(FIRING))
        .selectExpr("ad_id", "timestamp_millis(start)", "timestamp_millis(now)", "sum");
  }

  @Override
  public void init(OutputMode outputMode, TimeMode timeMode) {
    state = getHandle().getValueState("ad", Encoders.row(STATE), TTLConfig.NONE());
  }

  @Override
  public Iterator<Row> handleInputRows(Integer key, Iterator<Row> rows, TimerValues clocks) {
    Ad ad = new Ad(key);
    while (rows.hasNext()) {
      Row row = rows.next();
      Kind kind =
          switch (row.getString(2)) {
            case "start" -> Kind.START;
            case "purge" -> Kind.PURGE;
            default -> Kind.SHOW;
          };
      ad.held.add(new Event(row.getTimestamp(1).getTime(), row.getLong(3), kind));
    }
    return ad.advanceTo(clocks.getCurrentWatermarkInMs());
  }

  @Override
  public Iterator<Row> handleExpiredTimer(Integer key, TimerValues clocks, ExpiredTimerInfo timer) {
    Ad ad = new Ad(key);
    ad.timer = NEVER;
    return ad.advanceTo(clocks.getCurrentWatermarkInMs());
  }

  /** One key for the length of a call. Its window is open while it has a next report. */
  private final class Ad {
    private final ValueState<Row> store = requireNonNull(state);
    private final PriorityQueue<Event> held = new PriorityQueue<>(Event.ORDER);
    private final List<Row> firings = new ArrayList<>();
    private final Integer id;
    private long start;
    private long sum;
    private long nextReport = NEVER;
    private long timer = NEVER;

    Ad(Integer id) {
      this.id = id;
      Row stored = store.get();
      if (stored != null) {
        start = stored.getLong(0);
        sum = stored.getLong(1);
        nextReport = stored.getLong(2);
        timer = stored.getLong(3);
        ByteBuffer bytes = ByteBuffer.wrap((byte[]) stored.get(4));
        while (bytes.hasRemaining()) {
          held.add(new Event(bytes.getLong(), bytes.getLong(), Event.KINDS[bytes.get()]));
        }
      }
    }

    Iterator<Row> advanceTo(long watermark) {
      for (long now = nextTime(); now <= watermark; now = nextTime()) {
        if (now == nextReport) {
          firings.add(RowFactory.create(id, start, now, sum));
          nextReport += PERIOD;
        } else {
          handle(held.remove());
        }
      }
      save(watermark);
      return CollectionConverters.asScala(firings.iterator());
    }

    private long nextTime() {
      return held.isEmpty() ? nextReport : Math.min(nextReport, held.element().time());
    }

    private void handle(Event event) {
      if (event.kind() == Kind.PURGE) {
        nextReport = NEVER;
      } else if (event.kind() == Kind.START && nextReport == NEVER) {
        start = event.time();
        sum = 0;
        nextReport = start + PERIOD;
      }
      if (nextReport != NEVER) {
        sum += event.amount();
        firings.add(RowFactory.create(id, start, event.time(), sum));
      }
    }

    @SuppressWarnings("EnumOrdinal") // This state never outlives its run.
    private void save(long watermark) {
      long wanted = nextTime();
      // A timer that is early, but still to come, can stay.
      if (wanted == NEVER || timer > wanted || timer <= watermark) {
        if (timer != NEVER) {
          getHandle().deleteTimer(timer);
        }
        timer = wanted;
        if (wanted == NEVER) {
          store.clear();
          return;
        }
        getHandle().registerTimer(timer);
      }
      ByteBuffer bytes = ByteBuffer.allocate(held.size() * Event.BYTES);
      for (Event event : held) {
        bytes.putLong(event.time()).putLong(event.amount()).put((byte) event.kind().ordinal());
      }
      store.update(RowFactory.create(start, sum, nextReport, timer, bytes.array()));
    }
  }
}
