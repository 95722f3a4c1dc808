package dev.sash.catalyst.shim.major;

import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.FutureAction;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.concurrent.Promise;

/**
 * The state that Scala would mix into a shuffle from its trait.
 *
 * <p>It compiles only against the {@code Exchange} in {@code src/main/signatures}.
 */
public abstract class ShuffleBase extends Exchange implements ShuffleExchangeLike {
  private final transient Promise<MapOutputStatistics> promise = Promise.apply();
  private final transient AtomicReference<Option<FutureAction<MapOutputStatistics>>> job =
      new AtomicReference<>(Option.empty());
  private transient java.util.concurrent.@Nullable Future<Object> trigger;
  private transient volatile boolean cancelled;

  /** Lets adaptive execution cancel the map stage. */
  protected final void started(FutureAction<MapOutputStatistics> mapStage) {
    job.set(Option.apply(mapStage));
  }

  @Override
  public final AtomicReference<Option<FutureAction<MapOutputStatistics>>> futureAction() {
    return job;
  }

  @Override
  public final Promise<MapOutputStatistics>
      org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$promise() {
    return promise;
  }

  @Override
  public final synchronized java.util.concurrent.Future<Object>
      org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$triggerFuture() {
    if (trigger == null) {
      trigger =
          ShuffleExchangeLike.super
              .org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$triggerFuture();
    }
    return trigger;
  }

  @Override
  public final boolean org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$isCancelled() {
    return cancelled;
  }

  @Override
  public final void org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$isCancelled_$eq(
      boolean value) {
    cancelled = value;
  }

  /** Only the trait's initialiser calls this, and it does not run for a Java class. */
  @Override
  public final void
      org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$_setter_$futureAction_$eq(
          AtomicReference<Option<FutureAction<MapOutputStatistics>>> value) {}
}
