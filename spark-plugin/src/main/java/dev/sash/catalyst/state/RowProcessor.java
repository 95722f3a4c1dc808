package dev.sash.catalyst.state;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.Iterator;

/** The logic of one of Sash's stateful operators. Each task has its own copy. */
public interface RowProcessor extends Serializable {
  /**
   * A micro-batch's times, in microseconds.
   *
   * @param now the watermark, or the processing time for a processor that does not use event time
   * @param grace 1 if a row of the time {@code now} may still come, and else 0
   */
  record Clocks(long now, long processingTime, long grace) {}

  /** What Spark calls in one task. */
  interface Task {
    Iterator<InternalRow> onRows(InternalRow key, Iterator<InternalRow> rows, Clocks clocks);

    /** The key's timer is due, and is now deleted. */
    Iterator<InternalRow> onWake(InternalRow key, Clocks clocks);
  }

  /** What it runs, in words that fit "In a stream, SUBJECT needs". */
  String subject();

  /** The clock of its timers. */
  default boolean usesEventTime() {
    return true;
  }

  /** Declares its variables. The driver calls this too, to learn their schemas. */
  Task open(KeyStore store);

  /** The task has given all its output, and committed. A reader that stops early prevents that. */
  default void finish() {}
}
