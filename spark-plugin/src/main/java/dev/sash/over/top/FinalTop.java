package dev.sash.over.top;

import dev.sash.memory.BatchBuffer;
import dev.sash.memory.Reservation;
import dev.sash.memory.TaskPages;
import dev.sash.memory.column.BatchSource;
import dev.sash.memory.column.ColumnBatch;
import dev.sash.sort.BatchSorter;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataTypes;

/** Finds the best rows of each key and their ranks. When they outgrow memory, it sorts instead. */
final class FinalTop {
  private final TopRule rule;
  private final TopColumns columns;
  private final TaskPages memory;
  private final Reservation reservation;
  private final int[] unnumbered;

  FinalTop(TopRule rule, TopColumns columns, TaskPages memory) {
    this.rule = rule;
    this.columns = columns;
    this.memory = memory;
    this.reservation = memory.reservation();
    this.unnumbered = IntStream.range(0, columns.schema.width()).toArray();
  }

  /** Reads the whole input at once. The rank is the last column. */
  BatchSource of(BatchSource rows) {
    BatchSource input = rows.map(columns.columns::addTo);
    BatchSorter sorter = new BatchSorter(memory, columns.schema, columns::byKeyAndOrder);
    BatchBuffer best =
        new BatchBuffer(memory, columns.numbered.plus(DataTypes.IntegerType), Integer.MAX_VALUE);
    boolean fitted = byHash(input, sorter, best);
    reservation.resize(0);
    if (fitted) {
      return best.drain();
    }
    input.forEach(sorter::add);
    return new RankFilter(
        sorter.sorted(), rule, columns.byKey(), columns.byOrder(), columns.schema);
  }

  /**
   * Leaves the best rows where they can spill: in the buffer if the input ended, else in the
   * sorter.
   */
  private boolean byHash(BatchSource input, BatchSorter sorter, BatchBuffer best) {
    Candidates candidates = new Candidates(rule, columns, memory);
    for (ColumnBatch batch = input.nextBatch(); batch != null; batch = input.nextBatch()) {
      memory.checkForKill();
      candidates.add(batch);
      if (!fits(candidates) && !(candidates.shrink() && fits(candidates))) {
        reservation.resize(candidates.bytes());
        candidates.best().forEach(kept -> sorter.add(kept.select(unnumbered)));
        return false;
      }
    }
    reservation.resize(candidates.bytes());
    candidates.best().forEach(best::add);
    return true;
  }

  private boolean fits(Candidates candidates) {
    // A sifting copies the rows that it keeps, and so does the end.
    return reservation.resize(2 * candidates.bytes()) && !candidates.isFull();
  }
}
