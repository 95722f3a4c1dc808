package dev.sash.time.fill;

import dev.sash.catalyst.Scala;
import dev.sash.stream.manifest.ManifestCheck;
import dev.sash.stream.manifest.ManifestEntry;
import dev.sash.stream.manifest.ManifestOptions;
import dev.sash.stream.manifest.ManifestText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.TimeWindow;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;

/** Refuses to resume a stream whose fills have changed, unless they only give fewer windows. */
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
  protected boolean mayChange(String part, String before, String now) {
    // Fewer empty windows need nothing that a key has forgotten.
    boolean wasOpen = before.equals(ManifestEntry.NONE);
    boolean isOpen = now.equals(ManifestEntry.NONE);
    return switch (part) {
      case "max_gap" -> !wasOpen && !isOpen && isShorter(interval(now), interval(before));
      case "fill_from" -> !isOpen && (wasOpen || Instant.parse(now).isAfter(Instant.parse(before)));
      case "fill_to" -> !isOpen && (wasOpen || Instant.parse(now).isBefore(Instant.parse(before)));
      // Only a gap of days or months has one.
      case "time zone" -> wasOpen || isOpen;
      default -> false;
    };
  }

  private static CalendarInterval interval(String text) {
    return IntervalUtils.stringToInterval(UTF8String.fromString(text));
  }

  /** On every calendar. */
  private static boolean isShorter(CalendarInterval gap, CalendarInterval than) {
    double days =
        (gap.months - (double) than.months) * (gap.months > than.months ? 31 : 28)
            + gap.days
            - than.days;
    double slack =
        gap.months == than.months && gap.days == than.days ? 0 : TimeUnit.HOURS.toMicros(1);
    return days * TimeUnit.DAYS.toMicros(1) + gap.microseconds - than.microseconds + slack < 0;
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
