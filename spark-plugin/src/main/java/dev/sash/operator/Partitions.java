package dev.sash.operator;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Projections;
import dev.sash.memory.BatchBuffer;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Where the partitions in a task's rows start and end. They are numbered from 0. */
public final class Partitions {
  private final BatchBuffer rows;
  private final BatchBuffer.Cursor known;
  private final BatchBuffer.Cursor probes;
  private final @Nullable BaseOrdering keys;
  private long[] starts = new long[16];
  private long firstHeld;
  private int held = 1;
  private long scanned = 1;
  private boolean finished;

  public Partitions(BatchBuffer rows, Seq<Expression> partitionSpec, Seq<Attribute> input) {
    this.rows = rows;
    this.known = rows.cursor();
    this.probes = rows.cursor();
    // The optimiser has normalised NaN and zeros in the keys, so this is Spark's equality too.
    this.keys =
        partitionSpec.isEmpty() ? null : Projections.ordering(Scala.list(partitionSpec), input);
  }

  /** Finds the starts among the rows that have come since the last call. */
  public void scan() {
    while (keys != null && scanned < rows.size()) {
      scanned = endOfKey(keys, known.at(scanned - 1));
      if (scanned < rows.size()) {
        if (held == starts.length) {
          starts = Arrays.copyOf(starts, held * 2);
        }
        starts[held++] = scanned++;
      }
    }
  }

  /** The rows are sorted by their keys, so it gallops and then bisects. */
  private long endOfKey(BaseOrdering ordering, InternalRow row) {
    long low = scanned;
    long high = rows.size();
    while (low < high) {
      long probe = low + Math.min(low - scanned, (high - low) / 2);
      if (ordering.compare(row, probes.at(probe)) == 0) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }
    return low;
  }

  /** No more rows will come. */
  public void finish() {
    finished = true;
  }

  public boolean isFinished() {
    return finished;
  }

  public long count() {
    return rows.size() == 0 ? 0 : firstHeld + held;
  }

  public long start(long partition) {
    return starts[(int) (partition - firstHeld)];
  }

  /** The end of the rows that have come, if the partition is not complete. */
  public long end(long partition) {
    return partition + 1 < firstHeld + held ? start(partition + 1) : rows.size();
  }

  public boolean isComplete(long partition) {
    return finished || partition + 1 < firstHeld + held;
  }

  /** Forgets the partitions that end before the position. */
  public void releaseBefore(long position) {
    int released = 0;
    while (released + 1 < held && starts[released + 1] < position) {
      released++;
    }
    held -= released;
    firstHeld += released;
    System.arraycopy(starts, released, starts, 0, held);
  }
}
