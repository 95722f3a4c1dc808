package dev.sash.time.fill;

import dev.sash.stream.ManifestCheck;
import dev.sash.stream.ManifestEntry;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Refuses to resume a stream whose fills have changed, as it would give closed windows. */
final class CheckFilledStreams extends ManifestCheck {
  private static final int FORMAT = 1;

  CheckFilledStreams(SparkSession session) {
    super(session, "gap fill", FORMAT);
  }

  @Override
  protected List<ManifestEntry> callsIn(LogicalPlan operator) {
    return FillProcessor.in(operator)
        .map(processor -> new ManifestEntry("fill", processor.fill().parts()))
        .stream()
        .toList();
  }

  @Override
  protected void checkFirstStart(List<ManifestEntry> calls) {
    requireRocksDb(FillProcessor.SUBJECT);
  }

  @Override
  protected String subject(ManifestEntry call) {
    return "A filled window";
  }
}
