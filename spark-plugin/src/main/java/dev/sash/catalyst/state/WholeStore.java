package dev.sash.catalyst.state;

import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;

/** All the keys of a task's partition. Use it only while the processor opens. */
public interface WholeStore {
  /** The number of the micro-batch. */
  long batch();

  /** The folder of the stream's checkpoint. */
  Path checkpoint();

  /**
   * Makes each key that has a value in the variable the current one in turn, so that its variables
   * and timers can be used.
   */
  void forEachKey(String variable, Consumer<InternalRow> action);

  /** Removes a variable with all its keys, if there is one. */
  void drop(String variable);
}
