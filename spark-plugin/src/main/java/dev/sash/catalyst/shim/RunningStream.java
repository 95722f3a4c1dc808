package dev.sash.catalyst.shim;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/** Spark's {@code StreamExecution}, which moved to another package in 4.1. */
public final class RunningStream {
  private final StreamingQuery query;

  private RunningStream(StreamingQuery query) {
    this.query = query;
  }

  /** The id of the stream whose micro-batch this thread runs. */
  public static Optional<String> currentId(SparkSession session) {
    return Optional.ofNullable(session.sparkContext().getLocalProperty("sql.streaming.queryId"));
  }

  public static Optional<RunningStream> find(SparkSession session, String id) {
    Map<UUID, ?> running = session.sharedState().activeStreamingQueries();
    return Optional.ofNullable((StreamingQuery) running.get(UUID.fromString(id)))
        .map(RunningStream::new);
  }

  public static boolean isAnyOn(SparkSession session, String checkpoint) {
    Map<UUID, ?> running = session.sharedState().activeStreamingQueries();
    return running.values().stream()
        .map(StreamingQuery.class::cast)
        .anyMatch(
            query -> query.isActive() && new RunningStream(query).checkpoint().equals(checkpoint));
  }

  public Trigger trigger() {
    return (Trigger) read("trigger");
  }

  public String checkpoint() {
    return (String) read("resolvedCheckpointRoot");
  }

  public LogicalPlan plan() {
    return (LogicalPlan) read("analyzedPlan");
  }

  /** Those of the copy of the session in which its micro-batches run. */
  public SQLConf ownSettings() {
    return ((SparkSession) read("sparkSessionForStream")).sessionState().conf();
  }

  public boolean isInFirstBatchOfRun() {
    return query.lastProgress() == null;
  }

  public boolean batchHasNewData() {
    return !read("availableOffsets").equals(read("committedOffsets"));
  }

  /**
   * Sets the state that Spark sets when it runs out of data, and reads after each commit. Unlike
   * {@code stop()}, this interrupts nothing.
   *
   * <p>Spark has no other way. It reads {@code noDataMicroBatches.enabled} once, at the start, and
   * an operator hidden from its question for another micro-batch would lose its checkpoint ids.
   */
  @SuppressWarnings("unchecked") // The reference holds any of the states in that package.
  public void endAfterThisBatch() {
    AtomicReference<Object> state = (AtomicReference<Object>) read("state");
    Class<?> current = Objects.requireNonNull(state.get()).getClass();
    try {
      state.set(
          Class.forName(current.getPackageName() + ".TERMINATED$", true, current.getClassLoader())
              .getField("MODULE$")
              .get(null));
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("This Spark's streams have no state TERMINATED", failure);
    }
  }

  private Object read(String property) {
    try {
      return MethodUtils.invokeMethod(query, property);
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("This Spark's streams have no " + property, failure);
    }
  }
}
