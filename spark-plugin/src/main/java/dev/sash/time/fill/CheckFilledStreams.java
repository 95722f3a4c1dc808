package dev.sash.time.fill;

import dev.sash.catalyst.Scala;
import dev.sash.stream.manifest.ManifestCheck;
import dev.sash.stream.manifest.ManifestEntry;
import dev.sash.stream.manifest.ManifestOptions;
import dev.sash.stream.manifest.ManifestText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.TimeWindow;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Refuses to resume a stream whose fills have changed, as it would give closed windows. */
public final class CheckFilledStreams extends ManifestCheck {
  private static final int FORMAT = 2;

  private static final Set<String> FIRST_PARTS = Set.of("max_gap", "fill_from", "fill_to");

  public CheckFilledStreams(SparkSession session) {
    super(session, "gap fill", FORMAT);
  }

  @Override
  protected List<ManifestEntry> callsIn(LogicalPlan query, int listedAs) {
    return ofProcessors(query, FillProcessor.class, CheckFilledStreams::entry);
  }

  private static ManifestEntry entry(FillProcessor processor, LogicalPlan operator) {
    Aggregate windows = (Aggregate) operator.find(Aggregate.class::isInstance).get();
    List<Expression> keys =
        Scala.list(windows.groupingExpressions()).stream()
            .filter(
                group ->
                    !group
                        .references()
                        .exists(column -> column.metadata().contains(TimeWindow.marker())))
            .toList();
    Map<String, String> meaning = processor.fill().meaning();
    meaning.put("keys", ManifestText.of(keys));
    meaning.putAll(ManifestOptions.of(keys));
    return new ManifestEntry("fill", meaning);
  }

  @Override
  protected boolean records(int storedFormat, String part) {
    return storedFormat > 1 || FIRST_PARTS.contains(part);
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
