package dev.sash.pattern.stream;

import dev.sash.stream.manifest.ManifestCheck;
import dev.sash.stream.manifest.ManifestEntry;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Refuses to start a stream whose patterns cannot use its state store or its checkpoint. */
public final class CheckPatternStreams extends ManifestCheck {
  /** Of the manifest, and of the state that it describes. */
  static final int FORMAT = 1;

  public CheckPatternStreams(SparkSession session) {
    super(session, "pattern", FORMAT);
  }

  @Override
  protected List<ManifestEntry> callsIn(LogicalPlan query, int listedAs) {
    return ofProcessors(
        query, PatternProcessor.class, (processor, operator) -> processor.manifestEntry());
  }

  @Override
  protected void checkFirstStart(List<ManifestEntry> calls) {
    requireRocksDb(PatternProcessor.SUBJECT);
  }

  @Override
  protected String subject(ManifestEntry call) {
    return PatternProcessor.SUBJECT;
  }
}
