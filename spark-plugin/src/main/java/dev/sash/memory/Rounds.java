package dev.sash.memory;

import dev.sash.column.BatchCodec;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs an operator that holds rows to do better, but can give them out at any time. A round ends
 * when it is full or memory is short. When another consumer of the task asks for memory, what the
 * round has not given out goes to disk.
 *
 * <p>Any thread of the task may ask at any time, so the memory's lock guards all that is held.
 */
public final class Rounds implements BatchSource {
  /** The rows that are held together. */
  public interface Round {
    void add(ColumnBatch batch);

    /** The most that it takes until its output has been read. */
    long bytes();

    boolean isFull();

    /** Tries to make room for more rows, and says whether it did. */
    default boolean shrink() {
      return false;
    }

    BatchSource finish();
  }

  private final BatchSource input;
  private final Supplier<Round> rounds;
  private final BatchCodec codec;
  private final TaskPages memory;
  private final Reservation reservation;
  private final Deque<SpilledBatches> spilled = new ArrayDeque<>();

  /** One round is in memory, and follows those that were spilled. It is open or finished. */
  private @Nullable Round open;

  private @Nullable BatchSource finished;
  private boolean growing;
  private boolean ended;

  /** The rounds' output has this schema. */
  public Rounds(BatchSource input, Supplier<Round> rounds, BatchSchema output, TaskPages memory) {
    this.input = input;
    this.rounds = rounds;
    this.codec = new BatchCodec(output);
    this.memory = memory;
    this.reservation = memory.reservation();
    memory.onSpill(this::spill);
    memory.onClose(this::close);
  }

  @Override
  public @Nullable ColumnBatch nextBatch() {
    ColumnBatch batch = nextOfFinished();
    for (; batch == null && !ended; batch = nextOfFinished()) {
      take(input.nextBatch());
    }
    return batch;
  }

  private @Nullable ColumnBatch nextOfFinished() {
    memory.checkForKill();
    synchronized (memory.lock()) {
      for (; !spilled.isEmpty(); spilled.remove()) {
        ColumnBatch batch = spilled.element().nextBatch();
        if (batch != null) {
          return batch;
        }
      }
      if (finished == null) {
        return null;
      }
      ColumnBatch batch = finished.nextBatch();
      if (batch == null) {
        free();
      }
      return batch;
    }
  }

  private void take(@Nullable ColumnBatch batch) {
    synchronized (memory.lock()) {
      if (batch == null) {
        ended = true;
        finish();
        return;
      }
      Round round = open == null ? rounds.get() : open;
      open = round;
      round.add(batch);
      if (!hasRoom(round) && !(round.shrink() && hasRoom(round))) {
        finish();
      }
    }
  }

  /** Its own lack of memory only ends the round: giving the rows out is cheaper than spilling. */
  private boolean hasRoom(Round round) {
    growing = true;
    try {
      return reservation.resize(round.bytes()) && !round.isFull();
    } finally {
      growing = false;
    }
  }

  private void finish() {
    if (open != null) {
      finished = open.finish();
      open = null;
    }
  }

  private void spill() {
    if (!growing) {
      finish();
      if (finished != null) {
        spilled.add(new SpilledBatches(finished, codec, memory));
        free();
      }
    }
  }

  private void free() {
    finished = null;
    reservation.resize(0);
  }

  private void close() {
    open = null;
    free();
    spilled.forEach(SpilledBatches::close);
  }
}
