package dev.sash.over.spread;

import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** So many rows, after so many others. */
record Stretch(long skipped, long rows) implements Serializable {
  static final Stretch ALL = new Stretch(0, Long.MAX_VALUE);

  /** Cuts stretches out of some batches. It asks for no batch before a row of that is due. */
  static final class Reader {
    private final BatchSource source;
    private final BatchSchema schema;
    private @Nullable ColumnBatch batch;
    private int next;

    Reader(BatchSource source, BatchSchema schema) {
      this.source = source;
      this.schema = schema;
    }

    /** The stretch counts from the end of the one before, which must have been read. */
    BatchSource next(Stretch stretch) {
      long[] place = {-stretch.skipped()};
      return () -> {
        while (place[0] < stretch.rows()) {
          if (batch == null || next == batch.size()) {
            batch = source.nextBatch();
            next = 0;
          }
          if (batch == null) {
            break;
          }
          boolean skips = place[0] < 0;
          int from = next;
          next += (int) Math.min(batch.size() - from, (skips ? 0 : stretch.rows()) - place[0]);
          place[0] += next - from;
          if (!skips) {
            return batch.slice(from, next, schema);
          }
        }
        return null;
      };
    }

    /** Reads the source to its end, at which it frees its memory. */
    void finish() {
      source.forEach(rest -> {});
    }
  }
}
