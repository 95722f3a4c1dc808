package dev.sash.over.stream;

import dev.sash.stream.manifest.ManifestCheck;
import dev.sash.stream.manifest.ManifestEntry;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Refuses to start a stream whose windows cannot use its state store, and records them. {@link
 * WindowChange} has already held each against the checkpoint.
 */
public final class CheckOverStreams extends ManifestCheck {
  /** Format 1 lacks the options of functions, and 2 the layouts. */
  private static final int FORMAT = 3;

  public CheckOverStreams(SparkSession session) {
    super(session, "OVER window", FORMAT);
  }

  @Override
  protected List<ManifestEntry> callsIn(LogicalPlan query, int listedAs) {
    return ofProcessors(
        query, OverProcessor.class, (processor, operator) -> processor.manifestEntry());
  }

  @Override
  protected boolean mayChange(String part, String before, String now) {
    return true;
  }

  @Override
  protected boolean releasedRowsAtWatermark(int storedFormat) {
    return storedFormat < 2;
  }

  @Override
  protected void checkFirstStart(List<ManifestEntry> calls) {
    requireRocksDb("OVER");
  }
}
