package dev.sash.time;

import static dev.sash.stream.StatefulRules.keepsState;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.stream.ManifestCheck;
import dev.sash.stream.ManifestEntry;
import dev.sash.time.call.DefinedGrid;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;

/**
 * Refuses to resume a stream whose calendar or cumulative windows would move under its state.
 *
 * <p>Spark's own windows have an empty entry. They may change among themselves, as on Spark, and
 * the entry shows when a zone has been added.
 */
final class TimeWindowManifest extends ManifestCheck {
  private static final int FORMAT = 1;

  TimeWindowManifest(SparkSession session) {
    super(session, "time window", FORMAT);
  }

  @Override
  protected List<ManifestEntry> callsIn(LogicalPlan operator) {
    return storedBy(operator)
        .map(call -> new ManifestEntry(call.function(), call.parts()))
        .distinct()
        .toList();
  }

  /** The first release wrote no manifest, and placed some boundaries elsewhere. */
  @Override
  protected Optional<String> problemWithoutManifest(
      WriteToStream query, List<ManifestEntry> calls) {
    return Scala.list(query.map(TimeWindowManifest::storedBy)).stream()
        .flatMap(stored -> stored)
        .flatMap(call -> movement(call).stream())
        .findFirst();
  }

  private static Optional<String> movement(DefinedGrid call) {
    return Optional.ofNullable(call.former())
        .filter(former -> !former.grid().coincidesWith(call.grid()))
        .map(
            former ->
                ("Time window `%s` had other boundaries in the release that wrote the checkpoint."
                        + " To keep them, call it with origin => '%s' and no startTime.")
                    .formatted(call.function(), former.origin()));
  }

  /** The windows that reach this operator's state without passing another's. */
  private static Stream<DefinedGrid> storedBy(LogicalPlan operator) {
    return keepsState(operator) ? below(operator) : Stream.empty();
  }

  private static Stream<DefinedGrid> below(LogicalPlan operator) {
    return Scala.list(operator.children()).stream()
        .filter(child -> child.isStreaming() && !keepsState(child))
        .flatMap(child -> Stream.concat(madeBy(child), below(child)));
  }

  private static Stream<DefinedGrid> madeBy(LogicalPlan operator) {
    Stream<DefinedGrid> sashes =
        Scala.list(operator.expressions()).stream()
            .flatMap(Columns::descendants)
            .flatMap(expression -> DefinedGrid.on(expression).stream());
    return Stream.concat(
        sashes,
        SparkWindow.madeBy(operator).stream().map(call -> DefinedGrid.ofEpoch(call.grid(), true)));
  }
}
