package dev.sash.over.call;

import dev.sash.over.frame.Frame;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * A window function that reads, whatever its frame, only the current row and the nearest row on
 * either side that has a value. A task that is given those rows can evaluate it.
 */
public interface HasHalo {
  /** A row has a value where this is not null. */
  Expression counted();

  /** The rows that it reads. */
  Frame frame();
}
