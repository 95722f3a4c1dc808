package dev.sash.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Errors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.internal.SQLConf;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Refuses to resume a stream whose calls of one kind have changed. Inject it as a check rule.
 *
 * <p>It runs inside {@code start()}, before Spark records an offset or the store's class. Spark's
 * own check of state compares only types, so each checkpoint has a manifest that says what its
 * state means.
 */
public abstract class ManifestCheck implements Function1<LogicalPlan, BoxedUnit> {
  private static final String PROVIDERS = "org.apache.spark.sql.execution.streaming.state.";

  protected final SparkSession session;
  private final String noun;
  private final int format;

  /**
   * Checks one kind of call.
   *
   * @param noun such as "window function", whose manifest is {@code sash/window-functions.json}
   * @param format raise it to add a part to the entries. An earlier manifest is then compared in
   *     the parts that it has, and replaced.
   */
  protected ManifestCheck(SparkSession session, String noun, int format) {
    this.session = session;
    this.noun = noun;
    this.format = format;
  }

  /** The calls in one operator of the analysed query. */
  protected abstract List<ManifestEntry> callsIn(LogicalPlan operator);

  /** May refuse a stream that has calls and no state yet. */
  protected void checkFirstStart(List<ManifestEntry> calls) {}

  /** For a first start. Later ones use the store that the checkpoint names. */
  protected final void requireRocksDb(String subject) {
    String key = SQLConf.STATE_STORE_PROVIDER_CLASS().key();
    if (session.conf().get(key).equals(PROVIDERS + "HDFSBackedStateStoreProvider")) {
      throw Errors.analysis(
          "In a stream, %s needs the RocksDB state store. Set %s=%s."
              .formatted(subject, key, PROVIDERS + "RocksDBStateStoreProvider"));
    }
  }

  /**
   * Why the calls cannot resume from state that has no manifest, which is how a release before the
   * manifest left it. If they can, the manifest is written now.
   */
  protected Optional<String> problemWithoutManifest(
      WriteToStream query, List<ManifestEntry> calls) {
    return Optional.of(otherCalls(calls, List.of()));
  }

  @Override
  public final BoxedUnit apply(LogicalPlan plan) {
    if (plan instanceof WriteToStream query) {
      try {
        check(query);
      } catch (IOException failure) {
        throw Errors.unchecked(failure);
      }
    }
    return BoxedUnit.UNIT;
  }

  private void check(WriteToStream query) throws IOException {
    List<ManifestEntry> calls = new ArrayList<>();
    Scala.list(query.map(this::callsIn)).forEach(calls::addAll);
    ManifestFile file =
        new ManifestFile(
            session,
            new Path(query.resolvedCheckpointLocation()),
            noun.toLowerCase(Locale.ROOT).replace(' ', '-') + "s");
    boolean exists = file.exists();
    if (calls.isEmpty() && !exists) {
      return;
    }
    if (!file.hasState()) {
      if (calls.isEmpty()) {
        file.delete();
        return;
      }
      checkFirstStart(calls);
    } else if (exists) {
      ManifestFile.Content stored = file.read(format);
      refuse(file, change(calls, stored));
      if (stored.format() == format) {
        return;
      }
    } else {
      refuse(file, problemWithoutManifest(query, calls));
    }
    file.write(new ManifestFile.Content(format, calls));
  }

  private Optional<String> change(List<ManifestEntry> calls, ManifestFile.Content stored) {
    if (calls.size() != stored.calls().size()) {
      return Optional.of(otherCalls(calls, stored.calls()));
    }
    for (int index = 0; index < calls.size(); index++) {
      ManifestEntry call = calls.get(index);
      ManifestEntry before = stored.calls().get(index);
      Optional<String> part = call.firstChangeSince(before, stored.format() < format);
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

  private static List<String> names(List<ManifestEntry> calls) {
    return calls.stream().map(ManifestEntry::function).toList();
  }

  private static void refuse(ManifestFile file, Optional<String> problem) {
    if (problem.isPresent()) {
      throw file.refusal(problem.get());
    }
  }
}
