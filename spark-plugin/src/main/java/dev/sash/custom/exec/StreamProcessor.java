package dev.sash.custom.exec;

import static java.util.Objects.requireNonNull;

import dev.sash.api.Clock;
import dev.sash.custom.codec.FunctionClass;
import dev.sash.stream.HeldRows;
import dev.sash.stream.ManifestEntry;
import dev.sash.stream.RowProcessor;
import dev.sash.stream.StateVariable;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.streaming.ExpiredTimerInfo;
import org.apache.spark.sql.streaming.MapState;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StatefulProcessorHandle;
import org.apache.spark.sql.streaming.TimeMode;
import org.apache.spark.sql.streaming.TimerValues;
import org.apache.spark.sql.streaming.ValueState;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** A window function as Spark's stateful operator calls it. Each task has its own copy. */
public final class StreamProcessor extends RowProcessor {
  private static final long serialVersionUID = 1L;

  final Program program;
  final ManifestEntry manifestEntry;
  private final StateVariable keyVariable;
  private transient @Nullable LongFunction<StreamTask> taskAt;
  private transient @Nullable StreamTask task;

  public StreamProcessor(Program program, QueryText query) {
    FunctionClass function = program.invocation().load();
    this.program = program;
    this.manifestEntry = CheckWindowFunctionStreams.entry(program, function, query);
    this.keyVariable = StateFormat.keyVariable(program, function.state().type());
  }

  @Override
  public void init(OutputMode outputMode, TimeMode timeMode) {
    StatefulProcessorHandle handle = getHandle();
    ValueState<InternalRow> keys = keyVariable.value(handle);
    MapState<Long, InternalRow> pages = HeldRows.pageVariable(program.row()).numbered(handle);
    // The driver calls this too, to learn the schemas before a run's first micro-batch.
    if (TaskContext.get() == null) {
      AddedJars.sendToExecutors(
          SparkSession.active(), program.invocation().load().function().getClass());
    } else {
      task = null;
      taskAt = micros -> new StreamTask(program.at(micros), handle, keys, pages);
    }
  }

  @Override
  public Iterator<InternalRow> handleInputRows(
      InternalRow key, Iterator<InternalRow> rows, TimerValues clocks) {
    return task(clocks).onRows(key, rows, now(clocks));
  }

  @Override
  public Iterator<InternalRow> handleExpiredTimer(
      InternalRow key, TimerValues clocks, ExpiredTimerInfo timer) {
    return task(clocks).onWake(key, now(clocks));
  }

  @Override
  public TimeMode timeMode() {
    return program.clock() == Clock.EVENT_TIME ? TimeMode.EventTime() : TimeMode.ProcessingTime();
  }

  /** The micro-batch's time is not known before its first key. */
  private StreamTask task(TimerValues clocks) {
    if (task == null) {
      task =
          requireNonNull(taskAt)
              .apply(TimeUnit.MILLISECONDS.toMicros(clocks.getCurrentProcessingTimeInMs()));
    }
    return task;
  }

  private long now(TimerValues clocks) {
    return TimeUnit.MILLISECONDS.toMicros(
        program.clock() == Clock.EVENT_TIME
            ? clocks.getCurrentWatermarkInMs()
            : clocks.getCurrentProcessingTimeInMs());
  }

  @Override
  public String toString() {
    return "SashWindowFunction " + program;
  }
}
