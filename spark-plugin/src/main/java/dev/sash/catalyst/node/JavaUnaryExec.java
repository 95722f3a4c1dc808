package dev.sash.catalyst.node;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnaryExecNode;

/** A physical operator with one child, written in Java. */
public abstract class JavaUnaryExec extends JavaExec implements UnaryExecNode {

  protected final SparkPlan child;

  /** Pass every argument of the one public constructor, in order. */
  protected JavaUnaryExec(Object... elements) {
    super(elements);
    this.child = children().head();
  }

  @Override
  public final SparkPlan child() {
    return child;
  }

  @Override
  public final SparkPlan withNewChildInternal(SparkPlan newChild) {
    return makeCopy(elementsWith(SparkPlan.class, Scala.seqOf(newChild)));
  }
}
