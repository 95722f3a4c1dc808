package dev.sash.over.totals;

import dev.sash.catalyst.Scala;
import dev.sash.over.plan.Inputs;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * One run of a window's {@link Totalling}, whose result is written once.
 *
 * <p>It lies in a tag of the logical window, since each new plan of an adaptive query is made from
 * the logical plan alone. The only other way there is a logical operator for the stage to replace,
 * which would stand between windows in every rule that looks at their neighbours.
 */
final class Measurement implements java.io.Serializable {
  private static final long serialVersionUID = 1L;

  private static final TreeNodeTag<Measurement> TAG = new TreeNodeTag<>("sash.measurement");

  // A task may be sent the plan that holds this, but never looks at it.
  private final transient LogicalPlan input;
  private final transient Totalling totalling;
  private transient @Nullable Map<UnsafeRow, UnsafeRow> totals;
  private volatile boolean done;

  private Measurement(Window window, int maxKeys) {
    this.input = window.child();
    this.totalling = Totalling.of(window, maxKeys);
  }

  static void attachTo(Window window, int maxKeys) {
    window.setTagValue(TAG, new Measurement(window, maxKeys));
  }

  static Optional<Measurement> of(Window window) {
    return Scala.optional(window.getTagValue(TAG));
  }

  static void detachFrom(Window window) {
    of(window).ifPresent(measurement -> window.unsetTagValue(TAG));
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

  Seq<Expression> keys() {
    return totalling.keys();
  }

  @Override
  public String toString() {
    return "columns: %s, at most %d keys"
        .formatted(totalling.columns().mkString("[", ", ", "]"), totalling.maxKeys());
  }
}
