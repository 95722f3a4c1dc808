package dev.sash.catalyst.shim.major;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.state.RowProcessor;
import dev.sash.catalyst.state.RowProcessor.Clocks;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.streaming.ExpiredTimerInfo;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StatefulProcessor;
import org.apache.spark.sql.streaming.TimeMode;
import org.apache.spark.sql.streaming.TimerValues;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** A {@link RowProcessor} as Spark's operator calls it. */
final class ProcessorAdapter extends StatefulProcessor<InternalRow, InternalRow, InternalRow> {
  private static final long serialVersionUID = 1L;

  final RowProcessor processor;
  final long grace;
  private transient RowProcessor.@Nullable Task task;

  ProcessorAdapter(RowProcessor processor, long grace) {
    this.processor = processor;
    this.grace = grace;
  }

  @Override
  public void init(OutputMode outputMode, TimeMode timeMode) {
    task = processor.open(new HandleStore(getHandle()));
  }

  @Override
  public Iterator<InternalRow> handleInputRows(
      InternalRow key, Iterator<InternalRow> rows, TimerValues times) {
    return requireNonNull(task).onRows(key, rows.map(this::withOwnTime), clocks(times));
  }

  private InternalRow withOwnTime(InternalRow row) {
    if (grace != 0) {
      row.setLong(0, row.getLong(0) - grace);
    }
    return row;
  }

  @Override
  public Iterator<InternalRow> handleExpiredTimer(
      InternalRow key, TimerValues times, ExpiredTimerInfo timer) {
    return requireNonNull(task).onWake(key, clocks(times));
  }

  @Override
  public void close() {
    processor.finish();
  }

  private Clocks clocks(TimerValues times) {
    long processingTime = times.getCurrentProcessingTimeInMs();
    long now = processor.usesEventTime() ? times.getCurrentWatermarkInMs() : processingTime;
    return new Clocks(
        TimeUnit.MILLISECONDS.toMicros(now), TimeUnit.MILLISECONDS.toMicros(processingTime), grace);
  }

  @Override
  public String toString() {
    return processor.toString();
  }
}
