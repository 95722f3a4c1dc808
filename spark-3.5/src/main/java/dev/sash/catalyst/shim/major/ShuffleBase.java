package dev.sash.catalyst.shim.major;

import org.apache.spark.FutureAction;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/** In Spark 3.5 a shuffle's trait has no state, and a map stage is not cancelled through it. */
public abstract class ShuffleBase extends Exchange implements ShuffleExchangeLike {

  protected final void started(FutureAction<MapOutputStatistics> mapStage) {}

  public abstract int shuffleId();
}
