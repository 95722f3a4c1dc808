package dev.sash.over.top;

import dev.sash.memory.Reservation;
import dev.sash.memory.TaskPages;
import dev.sash.memory.column.BatchSource;
import dev.sash.memory.column.ColumnBatch;
import org.jspecify.annotations.Nullable;

/**
 * Drops, before the shuffle, rows that other rows of the same task beat. It holds a bounded number,
 * and stops trying when it drops too few.
 */
final class PartialTop implements BatchSource {
  private static final long MOST_BYTES = 256 << 20;
  private static final long TRIAL_ROWS = 1 << 17;
  private static final double MOST_SURVIVING = 0.8;

  private final BatchSource input;
  private final TopRule rule;
  private final TopColumns columns;
  private final TaskPages memory;
  private final Reservation reservation;
  private BatchSource output = () -> null;
  private boolean passesOn;

  PartialTop(BatchSource input, TopRule rule, TopColumns columns, TaskPages memory) {
    this.input = input;
    this.rule = rule;
    this.columns = columns;
    this.memory = memory;
    this.reservation = memory.reservation();
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    ColumnBatch batch = output.nextBatch();
    if (batch == null && !passesOn) {
      output = collect();
      batch = output.nextBatch();
    }
    if (batch == null) {
      output = () -> null;
      reservation.resize(0);
      return input.nextBatch();
    }
    return batch;
  }

  private BatchSource collect() {
    Candidates candidates = new Candidates(rule, columns, memory);
    long seen = 0;
    for (ColumnBatch batch = input.nextBatch(); batch != null; batch = input.nextBatch()) {
      memory.checkForKill();
      candidates.add(columns.columns.addTo(batch));
      seen += batch.size();
      boolean isFull = !fits(candidates) && !(candidates.shrink() && fits(candidates));
      passesOn = (isFull || seen >= TRIAL_ROWS) && candidates.survivors() > seen * MOST_SURVIVING;
      if (isFull || passesOn) {
        break;
      }
    }
    return candidates.best();
  }

  private boolean fits(Candidates candidates) {
    long bytes = candidates.bytes();
    // A sifting copies the rows that it keeps.
    return reservation.resize(2 * bytes) && bytes <= MOST_BYTES && !candidates.isFull();
  }
}
