package dev.sash.stream.manifest;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.stream.manifest.ManifestUpdate.Change;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Refuses to resume a stream whose calls of one kind have changed. {@link CheckManifests} runs it.
 *
 * <p>It runs inside {@code start()}, before Spark records an offset or the store's class. Spark's
 * own check of state compares only types, so each checkpoint has a manifest that says what its
 * state means.
 */
public abstract class ManifestCheck {
  protected static final int NO_MANIFEST = 0;

  private static final String PROVIDERS = "org.apache.spark.sql.execution.streaming.state.";

  protected final SparkSession session;
  private final String noun;
  private final int format;

  /**
   * Checks one kind of call.
   *
   * @param noun such as "window function", whose manifest is {@code sash/window-functions.json}
   * @param format raise it to add a part to the entries. An earlier manifest is then compared in
   *     the parts that it {@linkplain #records records}, and replaced.
   */
  protected ManifestCheck(SparkSession session, String noun, int format) {
    this.session = session;
    this.noun = noun;
    this.format = format;
  }

  /**
   * The calls of the analysed query, as a manifest of this format lists them. One with no meaning
   * has no state of Sash's, and is neither stored nor compared.
   */
  protected abstract List<ManifestEntry> callsIn(LogicalPlan query, int listedAs);

  /** The entries of the processors of one class. */
  protected static <T> List<ManifestEntry> ofProcessors(
      LogicalPlan query, Class<T> type, BiFunction<T, LogicalPlan, ManifestEntry> entry) {
    return Scala.list(query.map(operator -> operator)).stream()
        .flatMap(
            operator ->
                StatefulOperators.processorOf(operator)
                    .filter(type::isInstance)
                    .map(processor -> entry.apply(type.cast(processor), operator))
                    .stream())
        .toList();
  }

  /** Whether a manifest of this format has the part, wherever a call has it. */
  protected boolean records(int storedFormat, String part) {
    return true;
  }

  /** Whether the stored state is still right if a part changes in this way. */
  protected boolean mayChange(String part, String before, String now) {
    return false;
  }

  /** Whether the release that wrote this format let a row go when the watermark reached it. */
  protected boolean releasedRowsAtWatermark(int storedFormat) {
    return false;
  }

  /** May refuse a stream that has calls and no state yet. */
  protected void checkFirstStart(List<ManifestEntry> calls) {}

  /**
   * For a first start whose user chose a store. Later ones use the one that the checkpoint names.
   */
  protected final void requireRocksDb(String subject) {
    String key = SQLConf.STATE_STORE_PROVIDER_CLASS().key();
    SQLConf conf = session.sessionState().conf();
    if (conf.contains(key)
        && conf.getConfString(key).equals(PROVIDERS + "HDFSBackedStateStoreProvider")) {
      throw Errors.analysis(
          "In a stream, %s needs the RocksDB state store. Set %s=%s, or leave it unset."
              .formatted(subject, key, PROVIDERS + "RocksDBStateStoreProvider"));
    }
  }

  /**
   * Why unchanged calls cannot resume from state of this format.
   *
   * @param storedFormat {@link #NO_MANIFEST} for state from a release before the manifest
   */
  protected Optional<String> problemSince(int storedFormat, LogicalPlan query) {
    return storedFormat == NO_MANIFEST
        ? Optional.of(otherCalls(callsIn(query, format), List.of()))
        : Optional.empty();
  }

  /** Whether a micro-batch of the query has committed. */
  public final boolean hasState(WriteToStream query) {
    try {
      return fileOf(query).hasState();
    } catch (IOException failure) {
      throw Errors.unchecked(failure);
    }
  }

  /** The calls whose state the query's checkpoint holds. */
  public final List<ManifestEntry> storedCalls(WriteToStream query) {
    return resumption(query).calls();
  }

  public final Resumption resumption(WriteToStream query) {
    try {
      ManifestFile file = fileOf(query);
      return file.exists() && file.hasState()
          ? new Resumption(
              query.resolvedCheckpointLocation(),
              file.read(format).calls(),
              file.lastBatch() + 1,
              file.watermark())
          : Resumption.NONE;
    } catch (IOException failure) {
      throw Errors.unchecked(failure);
    }
  }

  /**
   * The last watermark of an earlier release that {@linkplain #releasedRowsAtWatermark let its rows
   * go}, in microseconds, or 0. One more row of that time would miss its peers, so it stays late.
   */
  public final long closedTime(WriteToStream query) {
    try {
      ManifestFile file = fileOf(query);
      if (!file.exists() || !file.hasState()) {
        return 0;
      }
      ManifestFile.Content stored = file.read(format);
      return releasedRowsAtWatermark(stored.format()) ? file.watermark() : stored.closedTime();
    } catch (IOException failure) {
      throw Errors.unchecked(failure);
    }
  }

  private ManifestFile fileOf(WriteToStream query) throws IOException {
    return new ManifestFile(
        session,
        new Path(query.resolvedCheckpointLocation()),
        noun.toLowerCase(Locale.ROOT).replace(' ', '-') + "s");
  }

  /** Refuses, or returns what is to be written. */
  Optional<ManifestUpdate> check(WriteToStream query) throws IOException {
    LogicalPlan plan = query.inputQuery();
    List<ManifestEntry> calls = callsIn(plan, format);
    ManifestFile.Content content =
        new ManifestFile.Content(format, closedTime(query), meaningful(calls));
    ManifestFile file = fileOf(query);
    boolean exists = file.exists();
    if (calls.isEmpty() && !exists) {
      return Optional.empty();
    }
    Change change = Change.NONE;
    if (!file.hasState()) {
      if (!calls.isEmpty()) {
        checkFirstStart(calls);
      }
      if (exists && file.hasUnfinishedBatch()) {
        change = changeSince(file.read(format), content, plan);
      }
      return Optional.of(new ManifestUpdate(file, calls.isEmpty() ? null : content, change));
    } else if (exists) {
      ManifestFile.Content stored = file.read(format);
      refuse(file, change(meaningful(callsIn(plan, stored.format())), stored));
      refuse(file, problemSince(stored.format(), plan));
      if (stored.equals(content)) {
        return Optional.empty();
      }
      change = changeSince(stored, content, plan);
    } else {
      refuse(file, problemSince(NO_MANIFEST, plan));
    }
    return Optional.of(new ManifestUpdate(file, content, change));
  }

  private Change changeSince(
      ManifestFile.Content stored, ManifestFile.Content content, LogicalPlan plan) {
    if (withoutNames(stored).equals(withoutNames(content))) {
      return Change.NONE;
    }
    List<ManifestEntry> before = meaningful(stored.calls());
    List<ManifestEntry> now = meaningful(callsIn(plan, stored.format()));
    boolean isSame =
        before.size() == now.size()
            && IntStream.range(0, now.size())
                .allMatch(index -> isSame(now.get(index), before.get(index), stored.format()));
    return isSame ? Change.RELEASE : Change.QUERY;
  }

  private boolean isSame(ManifestEntry call, ManifestEntry before, int storedFormat) {
    return call.firstChangeSince(before, part -> records(storedFormat, part)).isEmpty()
        && (before.layouts().isEmpty() || before.layouts().equals(call.layouts()));
  }

  private static List<ManifestEntry> withoutNames(ManifestFile.Content content) {
    return content.calls().stream()
        .map(call -> new ManifestEntry("", call.meaning(), call.layouts()))
        .toList();
  }

  private static List<ManifestEntry> meaningful(List<ManifestEntry> calls) {
    return calls.stream().filter(call -> !call.meaning().isEmpty()).toList();
  }

  private Optional<String> change(List<ManifestEntry> calls, ManifestFile.Content stored) {
    List<ManifestEntry> storedCalls = meaningful(stored.calls());
    if (calls.size() != storedCalls.size()) {
      return Optional.of(otherCalls(calls, storedCalls));
    }
    for (int index = 0; index < calls.size(); index++) {
      ManifestEntry call = calls.get(index);
      ManifestEntry before = storedCalls.get(index);
      Optional<String> part =
          call.firstChangeSince(
              before,
              name ->
                  records(stored.format(), name)
                      && !mayChange(name, before.valueOf(name), call.valueOf(name)));
      if (part.isPresent()) {
        return Optional.of(
            "%s has the %s %s, but the checkpoint was written with %s."
                .formatted(
                    subject(call),
                    part.get(),
                    call.valueOf(part.get()),
                    before.valueOf(part.get())));
      }
    }
    return Optional.empty();
  }

  /** How a sentence about the call begins. */
  protected String subject(ManifestEntry call) {
    return StringUtils.capitalize(noun) + " `" + call.function() + "`";
  }

  private String otherCalls(List<ManifestEntry> calls, List<ManifestEntry> stored) {
    return "The query calls the %ss %s, but the checkpoint was written with %s."
        .formatted(noun, names(calls), names(stored));
  }

  /** How a list of calls shows this one. */
  protected String name(ManifestEntry call) {
    return call.function();
  }

  private List<String> names(List<ManifestEntry> calls) {
    return calls.stream().map(this::name).toList();
  }

  private static void refuse(ManifestFile file, Optional<String> problem) {
    if (problem.isPresent()) {
      throw file.refusal(problem.get());
    }
  }
}
