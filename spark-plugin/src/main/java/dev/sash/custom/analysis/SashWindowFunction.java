package dev.sash.custom.analysis;

import dev.sash.catalyst.JavaLogicalPlan;
import dev.sash.catalyst.Scala;
import dev.sash.custom.exec.Program;
import dev.sash.custom.exec.SashWindowFunctionExec;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A window function over a table. */
public final class SashWindowFunction extends JavaLogicalPlan {
  private static final long serialVersionUID = 1L;

  private final Program program;
  private final Seq<Attribute> input;
  private final Seq<Attribute> output;
  private final LogicalPlan child;

  /** The program reads the child by ordinal. Naming its columns keeps them from being pruned. */
  public SashWindowFunction(
      Program program, Seq<Attribute> input, Seq<Attribute> output, LogicalPlan child) {
    super(program, input, output, child);
    this.program = program;
    this.input = input;
    this.output = output;
    this.child = child;
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Scala.seqOf(child);
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new SashWindowFunction(program, input, output, children.head());
  }

  public static final class Strategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      return plan instanceof SashWindowFunction node
          ? Scala.seqOf(
              new SashWindowFunctionExec(
                  node.program, node.input, node.output, planLater(node.child)))
          : Scala.seqOf();
    }
  }
}
