package dev.sash.catalyst.node;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnaryExecNode;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A physical operator with one child, written in Java. */
public abstract class JavaUnaryExec extends JavaExec implements UnaryExecNode {
  private static final long serialVersionUID = 1L;

  /** Pass every argument of the one public constructor, in order. */
  protected JavaUnaryExec(Object... elements) {
    super(elements);
  }

  // TreeNode declares these two, and a class's abstract method hides a trait's implementation.
  @Override
  public Seq<SparkPlan> children() {
    return Scala.seqOf(child());
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return withNewChildInternal(children.head());
  }
}
