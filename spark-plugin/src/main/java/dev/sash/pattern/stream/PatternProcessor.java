package dev.sash.pattern.stream;

import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.catalyst.state.KeyStore;
import dev.sash.pattern.engine.Program;
import dev.sash.stream.manifest.ManifestEntry;
import dev.sash.stream.waiting.WaitingRows;
import java.util.List;
import org.apache.spark.scheduler.Task;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** One pattern as Spark's stateful operator calls it. A stored row starts with its time. */
record PatternProcessor(
    Program program,
    StructType row,
    Retention retention,
    ManifestEntry manifestEntry,
    WaitingRows waitingRows)
    implements WaitingRows.Source, RunsWindows {
  static final String SUBJECT = "MATCH_RECOGNIZE";

  @Override
  public String subject() {
    return SUBJECT;
  }

  @Override
  public Task open(KeyStore store) {
    return KeySearch.open(this, store);
  }

  @Override
  public String toString() {
    return "SashPattern " + program.describe(SQLConf.get().maxToStringFields());
  }

  @Override
  public List<String> windows() {
    return List.of(program.summary() + ", on the stream");
  }
}
