package dev.sash.over.whole;

import dev.sash.over.plan.Inputs;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * One run of a window's {@link Totalling}. It lies in a tag of the logical window, where each new
 * plan of an adaptive query finds it.
 */
public final class Measurement implements java.io.Serializable {
  private static final long serialVersionUID = 1L;

  static final TreeNodeTag<Measurement> TAG = new TreeNodeTag<>("sash.measurement");

  // A task may be sent the plan that holds this, but never looks at it.
  private final transient LogicalPlan input;
  private final transient Totalling totalling;
  private transient @Nullable Map<UnsafeRow, UnsafeRow> totals;
  private volatile boolean done;

  Measurement(Window window, int maxKeys) {
    this.input = window.child();
    this.totalling = Totalling.of(window, maxKeys);
  }

  synchronized void take(SparkSession session) {
    if (!done) {
      totals = totalling.run(Inputs.read(input, totalling.columns(), session)).orElse(null);
      done = true;
    }
  }

  boolean isDone() {
    return done;
  }

  /** Once it is done: each key's results, if the keys were few. */
  Optional<Map<UnsafeRow, UnsafeRow>> totals() {
    return Optional.ofNullable(totals);
  }

  Totalling totalling() {
    return totalling;
  }

  @Override
  public String toString() {
    return "columns: %s, at most %d keys"
        .formatted(totalling.columns().mkString("[", ", ", "]"), totalling.maxKeys());
  }
}
