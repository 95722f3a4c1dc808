package dev.sash.time.fill;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.Columns;
import dev.sash.catalyst.Scala;
import dev.sash.stream.RowProcessor;
import dev.sash.stream.StatefulPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.TransformWithState;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.streaming.ExpiredTimerInfo;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.TimeMode;
import org.apache.spark.sql.streaming.TimerValues;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Fills the gaps of a stream. Spark's aggregation gives each window once, in the micro-batch whose
 * watermark closes it, so any other window that the watermark has closed is empty.
 */
public final class FillProcessor extends RowProcessor {
  private static final long serialVersionUID = 1L;

  private final Fill fill;
  private final Seq<Attribute> keys;
  private final int rowWidth;
  private transient @Nullable FilledStream stream;

  private FillProcessor(Fill fill, List<Attribute> keys, int rowWidth) {
    this.fill = fill;
    this.keys = Scala.seq(keys);
    this.rowWidth = rowWidth;
  }

  /** The rows have a window's end and its start first and the keys last, and so has the result. */
  static LogicalPlan plan(Fill fill, LogicalPlan rows, int keyCount, RequestedFill request) {
    List<Attribute> columns = Scala.list(rows.output());
    int rowWidth = columns.size() - keyCount;
    List<Attribute> keys = columns.subList(rowWidth, columns.size());
    StructType keyFields = new StructType();
    for (Attribute key : keys) {
      keyFields = keyFields.add("key" + keyFields.size(), key.dataType());
    }
    if (fill.request().maxGap() == null) {
      throw request.refusal(
          "In a stream, filling needs max_gap, which says when a silent key is forgotten. Add it, as in max_gap => '1 hour'.");
    }
    if (!columns.get(0).metadata().contains(EventTimeWatermark.delayKey())) {
      throw request.refusal(
          "In a stream, filling needs a watermark on the window's time, which says when a window is empty. Add one with withWatermark.");
    }
    if (fill.children().exists(FillRequest::readsClock)) {
      throw request.refusal(
          "In a stream, fill_from and fill_to cannot read the clock. Give fixed times.");
    }
    if (!UnsafeRowUtils.isBinaryStable(keyFields)) {
      throw request.refusal(
          "A stream compares the keys of filled windows byte for byte. Give them the collation UTF8_BINARY.");
    }
    List<Attribute> output = new ArrayList<>();
    for (Attribute column : columns) {
      output.add(
          Columns.fresh(
              column.name(), column.dataType(), output.size() < rowWidth || column.nullable()));
    }
    Attribute end = output.get(0).withMetadata(columns.get(0).metadata());
    output.set(0, end);
    return StatefulPlan.of(
        new FillProcessor(fill, keys, rowWidth), rows, keyFields, output, Optional.of(end));
  }

  static Optional<FillProcessor> in(LogicalPlan operator) {
    return operator instanceof TransformWithState stateful
            && (Object) stateful.statefulProcessor() instanceof FillProcessor processor
        ? Optional.of(processor)
        : Optional.empty();
  }

  Fill fill() {
    return fill;
  }

  @Override
  public void init(OutputMode outputMode, TimeMode timeMode) {
    stream = new FilledStream(getHandle(), fill.reader(keys), rowWidth);
  }

  @Override
  public Iterator<InternalRow> handleInputRows(
      InternalRow key, Iterator<InternalRow> rows, TimerValues clocks) {
    return requireNonNull(stream).onRows(key, rows, watermark(clocks));
  }

  @Override
  public Iterator<InternalRow> handleExpiredTimer(
      InternalRow key, TimerValues clocks, ExpiredTimerInfo timer) {
    return requireNonNull(stream).onWake(key, watermark(clocks));
  }

  private static long watermark(TimerValues clocks) {
    return TimeUnit.MILLISECONDS.toMicros(clocks.getCurrentWatermarkInMs());
  }

  @Override
  public TimeMode timeMode() {
    return TimeMode.EventTime();
  }

  @Override
  public String toString() {
    return "SashFill " + fill;
  }
}
