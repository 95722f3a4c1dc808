package dev.sash.over.stream;

import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.catalyst.state.KeyStore;
import dev.sash.stream.manifest.ManifestEntry;
import dev.sash.stream.waiting.WaitingRows;
import java.util.List;
import org.apache.spark.scheduler.Task;
import org.jspecify.annotations.Nullable;

/** One window as Spark's stateful operator calls it. Each task has its own copy. */
final class OverProcessor implements RunsWindows, WaitingRows.Source {
  private static final long serialVersionUID = 1L;

  private final OverProgram program;
  private final @Nullable Restart restart;
  private final String calls;
  private final WaitingRows waitingRows = WaitingRows.create();

  /** Only the driver reads it. */
  private final transient ManifestEntry manifestEntry;

  OverProcessor(OverProgram program, @Nullable Restart restart, ManifestEntry manifestEntry) {
    this.program = program;
    this.restart = restart;
    this.calls = manifestEntry.function();
    this.manifestEntry = manifestEntry;
  }

  ManifestEntry manifestEntry() {
    return manifestEntry;
  }

  @Override
  public String subject() {
    return "OVER";
  }

  @Override
  public Task open(KeyStore store) {
    return OverTask.open(program, restart, store, waitingRows);
  }

  @Override
  public WaitingRows waitingRows() {
    return waitingRows;
  }

  @Override
  public String toString() {
    return "SashStreamWindow " + calls;
  }

  @Override
  public List<String> windows() {
    return List.of(calls + ", on the stream");
  }
}
