package dev.sash.over.streaming.exec;

import dev.sash.catalyst.RunsWindows;
import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.RowProcessor;
import dev.sash.stream.ManifestEntry;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** One window as Spark's stateful operator calls it. Each task has its own copy. */
public final class OverProcessor implements RowProcessor, RunsWindows {
  private static final long serialVersionUID = 1L;

  private final OverProgram program;
  private final ManifestEntry manifestEntry;
  private transient @Nullable OverTask task;

  public OverProcessor(OverProgram program, ManifestEntry manifestEntry) {
    this.program = program;
    this.manifestEntry = manifestEntry;
  }

  public ManifestEntry manifestEntry() {
    return manifestEntry;
  }

  @Override
  public String subject() {
    return "OVER";
  }

  @Override
  public void open(KeyStore store) {
    task = new OverTask(program, store);
  }

  @Override
  public Iterator<InternalRow> onRows(InternalRow key, Iterator<InternalRow> rows, Clocks clocks) {
    return Objects.requireNonNull(task).onRows(key, rows, clocks);
  }

  @Override
  public Iterator<InternalRow> onWake(InternalRow key, Clocks clocks) {
    return Objects.requireNonNull(task).onWake(key, clocks);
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
