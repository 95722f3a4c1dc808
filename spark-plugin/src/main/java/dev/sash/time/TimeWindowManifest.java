package dev.sash.time;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.CommonTables;
import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.grid.FixedGrid;
import dev.sash.stream.manifest.ManifestCheck;
import dev.sash.stream.manifest.ManifestEntry;
import dev.sash.time.call.DefinedGrid;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.AnalysisHelper;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Refuses to resume a stream whose time windows would move under its state.
 *
 * <p>Spark's windows in Spark's state are not listed, and may change as on Spark. Such a stream's
 * list is empty, which tells its checkpoint from one of release c498a6e when it gains a zone.
 */
public final class TimeWindowManifest extends ManifestCheck {
  /**
   * Format 1 has windows that no state holds, lacks those of common tables and the fixed ones in
   * Sash's operators, and has dates in epoch mode.
   */
  private static final int FORMAT = 2;

  public TimeWindowManifest(SparkSession session) {
    super(session, "time window", FORMAT);
  }

  @Override
  protected List<ManifestEntry> callsIn(LogicalPlan query, int listedAs) {
    return listedAs == 1
        ? operators(query).flatMap(operator -> inFirstFormat(operator).distinct()).toList()
        : operators(inlined(query)).flatMap(operator -> entries(operator).distinct()).toList();
  }

  private static Stream<ManifestEntry> entries(LogicalPlan operator) {
    boolean isSashs = StatefulOperators.processorOf(operator).isPresent();
    return StoredWindows.in(operator)
        .map(
            call ->
                new ManifestEntry(
                    call.function(),
                    isSashs && call.parts().isEmpty() && call.grid() instanceof FixedGrid fixed
                        ? fixed.parts()
                        : call.parts()));
  }

  private static Stream<ManifestEntry> inFirstFormat(LogicalPlan operator) {
    return StoredWindows.below(operator)
        .map(call -> Objects.requireNonNullElse(call.inEpochMode(), call))
        .map(call -> new ManifestEntry(call.function(), call.parts()));
  }

  /** Earlier releases placed some boundaries elsewhere. */
  @Override
  protected Optional<String> problemSince(int storedFormat, LogicalPlan query) {
    if (storedFormat == FORMAT) {
      return Optional.empty();
    }
    return operators(inlined(query))
        .flatMap(StoredWindows::in)
        .flatMap(
            call ->
                cure(call, storedFormat).stream()
                    .map(
                        cure ->
                            "Time window `%s` had other boundaries in the release that wrote the checkpoint. To keep them, %s."
                                .formatted(call.function(), cure)))
        .findFirst();
  }

  private static Optional<String> cure(DefinedGrid call, int storedFormat) {
    DefinedGrid epoch = call.inEpochMode();
    if (epoch != null) {
      boolean same =
          "UTC".equals(call.parts().get("timezone")) && epoch.grid().coincidesWith(call.grid());
      return same ? Optional.empty() : Optional.of("cast its date to TIMESTAMP");
    }
    return Optional.ofNullable(call.former())
        .filter(former -> storedFormat == NO_MANIFEST && !former.grid().coincidesWith(call.grid()))
        .map(former -> "call it with origin => '%s' and no startTime".formatted(former.origin()));
  }

  @Override
  protected String name(ManifestEntry call) {
    return call.meaning().entrySet().stream()
        .map(part -> part.getKey() + " " + part.getValue())
        .collect(Collectors.joining(", ", call.function() + "(", ")"));
  }

  private static LogicalPlan inlined(LogicalPlan query) {
    return AnalysisHelper.allowInvokingTransformsInAnalyzer(() -> CommonTables.inlined(query));
  }

  private static Stream<LogicalPlan> operators(LogicalPlan query) {
    return Scala.list(query.map(operator -> operator)).stream();
  }
}
