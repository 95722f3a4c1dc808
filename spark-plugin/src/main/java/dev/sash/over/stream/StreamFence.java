package dev.sash.over.stream;

import dev.sash.catalyst.node.JavaLogicalPlan;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnaryNode;
import scala.collection.immutable.Seq;

/**
 * Passes its rows on, and says whether they are a stream. Spark refuses a window whose child is one
 * before an extension sees that the stream starts. So a fence below the window says no and one
 * above says yes, and until the start, analysis goes on with Spark's own operator.
 */
public final class StreamFence extends JavaLogicalPlan implements UnaryNode {

  private final boolean streaming;
  private final LogicalPlan child;

  public StreamFence(boolean streaming, LogicalPlan child) {
    super(streaming, child);
    this.streaming = streaming;
    this.child = child;
  }

  @Override
  public boolean isStreaming() {
    return streaming;
  }

  @Override
  public LogicalPlan child() {
    return child;
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  @Override
  public ExpressionSet validConstraints() {
    return child.constraints();
  }

  @Override
  public LogicalPlan withNewChildInternal(LogicalPlan newChild) {
    return new StreamFence(streaming, newChild);
  }
}
