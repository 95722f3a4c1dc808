package dev.sash.over.stream;

import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.RowProcessor;
import dev.sash.stream.manifest.ManifestEntry;
import java.util.List;
import org.apache.spark.scheduler.Task;

/** One window as Spark's stateful operator calls it. Each task has its own copy. */
final class OverProcessor implements RowProcessor, RunsWindows {
  private static final long serialVersionUID = 1L;

  private final OverProgram program;
  private final ManifestEntry manifestEntry;

  OverProcessor(OverProgram program, ManifestEntry manifestEntry) {
    this.program = program;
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
    return OverTask.open(program, store);
  }

  @Override
  public String toString() {
    return "SashStreamWindow " + manifestEntry.function();
  }

  @Override
  public List<String> windows() {
    return List.of(manifestEntry.function() + ", on the stream");
  }
}
