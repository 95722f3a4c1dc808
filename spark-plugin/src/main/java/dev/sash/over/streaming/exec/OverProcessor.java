package dev.sash.over.streaming.exec;

import dev.sash.stream.ManifestEntry;
import dev.sash.stream.RowProcessor;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.streaming.ExpiredTimerInfo;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.TimeMode;
import org.apache.spark.sql.streaming.TimerValues;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** One window as Spark's stateful operator calls it. Each task has its own copy. */
public final class OverProcessor extends RowProcessor {
  private static final long serialVersionUID = 1L;

  private final OverProgram program;
  private final ManifestEntry manifestEntry;
  private transient @Nullable OverTask task;

  public OverProcessor(OverProgram program, ManifestEntry manifestEntry) {
    this.program = program;
    this.manifestEntry = manifestEntry;
  }

  public ManifestEntry manifestEntry() {
    return manifestEntry;
  }

  @Override
  public void init(OutputMode outputMode, TimeMode timeMode) {
    task = new OverTask(program, getHandle());
  }

  @Override
  public Iterator<InternalRow> handleInputRows(
      InternalRow key, Iterator<InternalRow> rows, TimerValues clocks) {
    return Objects.requireNonNull(task).onRows(key, rows, watermark(clocks));
  }

  @Override
  public Iterator<InternalRow> handleExpiredTimer(
      InternalRow key, TimerValues clocks, ExpiredTimerInfo timer) {
    return Objects.requireNonNull(task).onWake(key, watermark(clocks));
  }

  @Override
  public TimeMode timeMode() {
    return TimeMode.EventTime();
  }

  private static long watermark(TimerValues clocks) {
    return TimeUnit.MILLISECONDS.toMicros(clocks.getCurrentWatermarkInMs());
  }

  @Override
  public String toString() {
    return "SashStreamWindow " + manifestEntry.function();
  }
}
