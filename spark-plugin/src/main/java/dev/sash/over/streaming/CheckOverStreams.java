package dev.sash.over.streaming;

import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.over.streaming.exec.OverProcessor;
import dev.sash.stream.ManifestCheck;
import dev.sash.stream.ManifestEntry;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Refuses to start a stream whose windows cannot use its state store or its checkpoint. */
final class CheckOverStreams extends ManifestCheck {
  private static final int FORMAT = 1;

  CheckOverStreams(SparkSession session) {
    super(session, "OVER window", FORMAT);
  }

  @Override
  protected List<ManifestEntry> callsIn(LogicalPlan operator) {
    return StatefulOperators.processorOf(operator).orElse(null) instanceof OverProcessor processor
        ? List.of(processor.manifestEntry())
        : List.of();
  }

  @Override
  protected void checkFirstStart(List<ManifestEntry> calls) {
    requireRocksDb("OVER");
  }
}
