package dev.sash.join;

import dev.sash.catalyst.node.JavaLogicalPlan;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.Seq;

/**
 * Passes a stream off as a table, inside a subquery that Spark would refuse, until the stream
 * starts.
 */
public final class HiddenStream extends JavaLogicalPlan {
  private final LogicalPlan child;

  public HiddenStream(LogicalPlan child) {
    super(child);
    this.child = child;
  }

  LogicalPlan stream() {
    return child;
  }

  @Override
  public boolean isStreaming() {
    return false;
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }
}
