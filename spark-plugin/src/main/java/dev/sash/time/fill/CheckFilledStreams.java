package dev.sash.time.fill;

import dev.sash.catalyst.Errors;
import dev.sash.stream.ManifestCheck;
import dev.sash.stream.ManifestEntry;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;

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
    String key = SQLConf.STATE_STORE_PROVIDER_CLASS().key();
    String provider = session.conf().get(key);
    if (provider.endsWith(".HDFSBackedStateStoreProvider")) {
      throw Errors.analysis(
          "In a stream, filling needs the RocksDB state store. Set %s=%s."
              .formatted(key, provider.replace("HDFSBacked", "RocksDB")));
    }
  }

  @Override
  protected String subject(ManifestEntry call) {
    return "A filled window";
  }
}
