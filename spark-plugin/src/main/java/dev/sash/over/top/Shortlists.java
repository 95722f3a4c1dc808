package dev.sash.over.top;

import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.memory.Rounds;
import dev.sash.memory.TaskPages;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The best rows of each stretch of the input that fits in memory, with their key's number and their
 * rank. It reads no further once that has stopped paying.
 */
final class Shortlists implements BatchSource {
  private static final long MOST_PARTIAL_BYTES = 256 << 20;
  private static final long TRIAL_ROWS = 1 << 17;
  private static final double MOST_SURVIVING = 0.8;

  private final BatchSource input;
  private final TopColumns columns;
  private final boolean partial;
  private final Rounds rounds;
  private volatile boolean inputEnded;
  private volatile boolean gaveUp;

  /**
   * A final top-N gives up as soon as one list cannot hold all, since it must then sort. One that
   * sorts anyway uses the lists as a partial one does.
   */
  Shortlists(
      BatchSource input,
      SashTopExec.Side side,
      TopRule rule,
      TopColumns columns,
      TaskPages memory) {
    this.input = input;
    this.columns = columns;
    this.partial = side != SashTopExec.Side.FINAL;
    this.rounds =
        new Rounds(
            this::read,
            () -> new Shortlist(new Candidates(rule, columns, memory)),
            columns.numbered.plus(DataTypes.IntegerType),
            memory);
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    return rounds.nextBatch();
  }

  /**
   * Whether it has left some of the input unread, or may yet. It is known after the first batch.
   */
  boolean gaveUp() {
    return gaveUp;
  }

  private @Nullable ColumnBatch read() {
    if (gaveUp) {
      return null;
    }
    ColumnBatch batch = input.nextBatch();
    inputEnded = batch == null;
    return batch == null ? null : columns.columns.addTo(batch);
  }

  private final class Shortlist implements Rounds.Round {
    private final Candidates candidates;
    private long seen;

    Shortlist(Candidates candidates) {
      this.candidates = candidates;
    }

    @Override
    public void add(ColumnBatch batch) {
      candidates.add(batch);
      seen += batch.size();
    }

    /** A sifting copies the rows that it keeps, and so does the end. */
    @Override
    public long bytes() {
      return 2 * candidates.bytes();
    }

    @Override
    public boolean isFull() {
      return candidates.isFull()
          || (partial
              && (candidates.bytes() > MOST_PARTIAL_BYTES
                  || (seen >= TRIAL_ROWS && dropsTooFew())));
    }

    @Override
    public boolean shrink() {
      return candidates.shrink();
    }

    @Override
    public BatchSource finish() {
      if (!inputEnded && (!partial || dropsTooFew())) {
        gaveUp = true;
      }
      return candidates.best();
    }

    private boolean dropsTooFew() {
      return candidates.survivors() > seen * MOST_SURVIVING;
    }
  }
}
