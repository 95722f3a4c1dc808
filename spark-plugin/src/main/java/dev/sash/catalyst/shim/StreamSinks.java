package dev.sash.catalyst.shim;

import java.util.Optional;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.execution.streaming.sources.ForeachBatchSink;
import scala.Option;

/** What is known of a stream's sink. Spark's {@code FileStreamSink} moved in 4.1. */
public final class StreamSinks {
  private StreamSinks() {}

  /** Whether it has this micro-batch, and so will not run it again. Empty if only it can tell. */
  public static Optional<Boolean> skips(Table sink, long batch) {
    if (!(sink instanceof Sink) || sink instanceof ForeachBatchSink) {
      return Optional.of(false);
    } else if (!sink.getClass().getSimpleName().equals("FileStreamSink")) {
      return Optional.empty();
    }
    try {
      Object log = FieldUtils.readField(sink, "fileLog", true);
      Option<?> last = (Option<?>) MethodUtils.invokeMethod(log, "getLatestBatchId");
      return Optional.of(last.isDefined() && (Long) last.get() >= batch);
    } catch (ReflectiveOperationException | IllegalArgumentException unreadable) {
      return Optional.empty();
    }
  }
}
